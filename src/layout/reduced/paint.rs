//! Averaging a frame down, in a look.

use std::array::from_fn;

use super::key::Key;
use crate::{
    Color,
    color::{byte, unit},
    layout::store::{Art, Store},
    pack::{Depth, Team},
    palette::Colorist,
};

/// Premultiplied, in the space of the target.
type Light = [f32; 4];

/// What a picture's colours were worked out from.
#[derive(Debug)]
pub struct Version {
    scheme: u32,
    look: u64,
    /// Each range that cycles, and how far it had turned.
    phases: Vec<(u16, f64)>,
}

impl Version {
    pub fn of(store: &Store, key: Key) -> Self {
        let Art { pack, image, frame, .. } = key.art(store);
        let mut phases = Vec::new();
        for entry in
            pack.catalog.row[image.swappable.range()].iter().copied().chain(frame.masks().map(|mask| mask.key(pack)))
        {
            let range = pack.palette().numbered(entry.range);
            if range.cycle.is_some() && phases.iter().all(|&(known, _)| known != entry.range) {
                phases.push((entry.range, range.phase(store.seconds)));
            }
        }
        Self { scheme: store.scheme_serial, look: store.looks.rows[key.row as usize].changed_at, phases }
    }

    pub fn is_current(&self, store: &Store, key: Key) -> bool {
        let phase = |range: u16| key.art(store).pack.palette().numbered(range).phase(store.seconds);
        (self.scheme, self.look) == (store.scheme_serial, store.looks.rows[key.row as usize].changed_at)
            && self.phases.iter().all(|&(range, then)| phase(range) == then)
    }
}

pub struct Painter<'a> {
    store: &'a Store,
    /// By the pack's place in the store.
    colorists: Vec<Colorist<'a>>,
    /// By index, for the image in hand.
    colors: Vec<Color>,
    lights: Vec<Light>,
}

impl<'a> Painter<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, colorists: store.colorists(), colors: Vec::new(), lights: Vec::new() }
    }

    /// Column by column: sRGB-encoded with straight alpha, as the rest of the palette is.
    pub fn paint(&mut self, key: Key) -> Vec<Color> {
        let art = key.art(self.store);
        self.look_up(art, key);
        let teams = self.teams(art, key);
        let (from, to) = (art.image.size.map(usize::from), key.size(self.store).map(usize::from));
        let [columns, rows] = [0, 1].map(|axis| overlaps(from[axis], to[axis]));
        let (texels, lights) = (art.image.texels(art.pack), &self.lights);

        let (mut picture, mut column) = (Vec::with_capacity(to[0] * to[1]), vec![Light::default(); from[1]]);
        let mut sources = columns.chunk_by(|a, b| a.to == b.to).collect::<Vec<_>>();
        if art.flip.x() {
            sources.reverse();
        }
        for sources in sources {
            column.fill(Light::default());
            for source in sources {
                let start = source.from * from[1];
                if art.image.depth == Depth::Sixteen {
                    let indices = texels.as_chunks().0[start..].iter().map(|&index| u16::from_le_bytes(index).into());
                    add_column(&mut column, indices, lights, source.share);
                } else {
                    add_column(&mut column, texels[start..].iter().map(|&index| index.into()), lights, source.share);
                }
                if !teams.is_empty() {
                    self.add_masks(&mut column, art, &teams, source, key.is_linear());
                }
            }
            let top = picture.len();
            picture.extend(rows.chunk_by(|a, b| a.to == b.to).map(|sources| {
                let mean = sources.iter().fold(Light::default(), |sum, row| add(sum, column[row.from], row.share));
                color_of(mean, key.is_linear())
            }));
            if art.flip.y() {
                picture[top..].reverse();
            }
        }
        picture
    }

    fn look_up(&mut self, Art { place, pack, image, .. }: Art<'a>, key: Key) {
        let (store, capacity, mut shades) = (self.store, image.depth.capacity(), Vec::new());
        let look = &store.looks.rows[key.row as usize].look;
        self.colorists[place].extend(&mut shades, &pack.catalog.row[image.swappable.range()], look);
        let fixed = pack.catalog.fixed[image.fixed.range()].iter().map(|&color| store.scheme.fixed_color(color));
        self.lights.resize(capacity.max(self.lights.len()), Light::default());
        self.colors.resize(self.lights.len(), Color::CLEAR);
        for (index, color) in (0..).zip(fixed).chain((0..capacity).rev().zip(shades)) {
            (self.colors[index], self.lights[index]) = (color, light_of(color, key.is_linear()));
        }
    }

    fn teams(&mut self, Art { place, pack, frame, .. }: Art<'a>, key: Key) -> Vec<Team> {
        let (look, mut colors) = (&self.store.looks.rows[key.row as usize].look, Vec::new());
        frame.masks().for_each(|mask| self.colorists[place].extend(&mut colors, &[mask.key(pack)], look));
        frame.masks().zip(colors).map(|(mask, color)| mask.in_color(pack, color)).collect()
    }

    /// Adds what the masks change about one stored column.
    fn add_masks(&self, sums: &mut [Light], art: Art<'_>, teams: &[Team], column: &Overlap, is_linear: bool) {
        let Art { pack, frame, image, flip, .. } = art;
        let [left, top] = frame.art.map_or([0; 2], |art| art.offset.map(usize::from));
        for (row, sum) in sums.iter_mut().enumerate() {
            let [x, y] = flip.apply([column.from, row], image.size.map(usize::from));
            let texels = teams.iter().map(|team| (team, team.mask.at(pack, [left + x, top + y])));
            if texels.clone().any(|(_, texel)| texel.a > 0) {
                let index = image.index(pack, [column.from, row]);
                let color = self.colors[index];
                let mixed = texels.fold(color.encoded(), |pixel, (team, texel)| team.mix(pixel, texel));
                let light = light_of(Color::from_encoded(mixed).with_alpha(color.a), is_linear);
                *sum = add(add(*sum, light, column.share), self.lights[index], -column.share);
            }
        }
    }
}

fn light_of(color: Color, is_linear: bool) -> Light {
    let ([r, g, b], a) = (if is_linear { color.linear() } else { color.encoded() }, unit(color.a));
    [r * a, g * a, b * a, a]
}

/// The share of a new texel that an old one covers.
struct Overlap {
    from: usize,
    to: usize,
    share: f32,
}

/// The new texels span exactly what the old did, so a tile stays solid to its edges.
fn overlaps(from_len: usize, to_len: usize) -> Vec<Overlap> {
    let mut overlaps = Vec::new();
    for to in 0..to_len {
        let (start, end) = (to * from_len, (to + 1) * from_len);
        for from in start / to_len..end.div_ceil(to_len) {
            let covered = end.min((from + 1) * to_len) - start.max(from * to_len);
            overlaps.push(Overlap { from, to, share: covered as f32 / from_len as f32 });
        }
    }
    overlaps
}

fn add_column(sums: &mut [Light], indices: impl Iterator<Item = usize>, lights: &[Light], share: f32) {
    sums.iter_mut().zip(indices).for_each(|(sum, index)| *sum = add(*sum, lights[index], share));
}

#[inline]
fn add(sum: Light, light: Light, share: f32) -> Light {
    from_fn(|channel| sum[channel] + light[channel] * share)
}

/// The faintest texel keeps its colour, which the tip of a shaped tile needs.
fn color_of([r, g, b, a]: Light, is_linear: bool) -> Color {
    if a == 0.0 {
        return Color::CLEAR;
    }
    let rgb = [r / a, g / a, b / a];
    (if is_linear { Color::from_linear(rgb) } else { Color::from_encoded(rgb) }).with_alpha(byte(a).max(1))
}
