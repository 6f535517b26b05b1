//! Averaging a frame down, in a look.

use std::array::from_fn;

use super::key::Key;
use crate::{
    Color,
    color::{byte, unit},
    layout::store::{Art, Store},
    pack::Depth,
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
        let Art { pack, image, .. } = key.art(store);
        let mut phases = Vec::new();
        for entry in &pack.catalog.row[image.swappable.range()] {
            let range = &pack.palette().ranges()[usize::from(entry.range)];
            if range.cycle.is_some() && phases.iter().all(|&(known, _)| known != entry.range) {
                phases.push((entry.range, range.phase(store.seconds)));
            }
        }
        Self { scheme: store.scheme_serial, look: store.looks.rows[key.row as usize].changed_at, phases }
    }

    pub fn is_current(&self, store: &Store, key: Key) -> bool {
        let phase = |range: u16| key.art(store).pack.palette().ranges()[usize::from(range)].phase(store.seconds);
        (self.scheme, self.look) == (store.scheme_serial, store.looks.rows[key.row as usize].changed_at)
            && self.phases.iter().all(|&(range, then)| phase(range) == then)
    }
}

pub struct Painter<'a> {
    store: &'a Store,
    /// By the pack's place in the store.
    colorists: Vec<Colorist<'a>>,
    /// By index, for the image in hand.
    lights: Vec<Light>,
}

impl<'a> Painter<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, colorists: store.colorists(), lights: Vec::new() }
    }

    /// Column by column: sRGB-encoded with straight alpha, as the rest of the palette is.
    pub fn paint(&mut self, key: Key) -> Vec<Color> {
        let art = key.art(self.store);
        self.look_up(art, key);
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
        for (index, color) in (0..).zip(fixed).chain((0..capacity).rev().zip(shades)) {
            let ([r, g, b], a) = (if key.is_linear() { color.linear() } else { color.encoded() }, unit(color.a));
            self.lights[index] = [r * a, g * a, b * a, a];
        }
    }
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
