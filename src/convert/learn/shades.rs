//! Finding the shades: each distinct way in which a pixel differs among the copies is one.

use foldhash::{HashMap, HashSet};

use crate::{
    Color, Error, Image, Result,
    color::{
        any_visible,
        oklab::{Lch, distance_squared, lab},
    },
    convert::input::Art,
    limits,
};

/// A shade's colour in each copy.
pub(super) type Role = Vec<Color>;

/// What the pixels of some pictures do.
#[derive(Default)]
pub(super) struct Survey {
    /// With the number of pixels.
    pub roles: HashMap<Role, u64>,
    /// The RGB of the pixels that are the same in every copy.
    pub fixed: HashMap<Color, u64>,
}

pub(super) struct Shades {
    /// From dark to light, each with its colour in the reference art.
    shades: Vec<(Role, Color)>,
    pub key: usize,
    /// Whether any shade has a stand-in colour.
    pub has_stand_ins: bool,
}

/// Calls `visit` with each visible pixel's place, alpha and role, or with no role if it is fixed.
pub(super) fn each_pixel(copies: &[Art], mut visit: impl FnMut(usize, Color, Option<&[Color]>)) {
    const BLOCK: usize = 32;
    let (copies, mut role): (Vec<_>, _) = (copies.iter().map(|copy| copy.image.pixels()).collect(), Role::new());
    for start in (0..copies[0].len()).step_by(BLOCK) {
        let block = start..copies[0].len().min(start + BLOCK);
        if copies.iter().all(|copy| !any_visible(&copy[block.clone()])) {
            continue;
        }
        for at in block {
            role.clear();
            role.extend(copies.iter().map(|copy| copy[at].faded(255)));
            let first = role[0];
            if role.iter().all(|&color| color == first) {
                if first.a != 0 {
                    visit(at, first, None);
                }
            } else if role.iter().all(|color| color.a == first.a) {
                // The pixel keeps the alpha, so soft edges need no shades of their own.
                role.iter_mut().for_each(|color| color.a = 255);
                visit(at, first, Some(&role));
            } else {
                visit(at, first.opaque(), Some(&role));
            }
        }
    }
}

pub(super) fn survey(copies: &[Art], most_roles: usize) -> Survey {
    let mut survey = Survey::default();
    each_pixel(copies, |_, pixel, role| match role {
        None => *survey.fixed.entry(pixel.opaque()).or_default() += 1,
        Some(role) => {
            if let Some(count) = survey.roles.get_mut(role) {
                *count += 1;
            } else if survey.roles.len() <= most_roles {
                // Past the limit one more is enough to know it.
                survey.roles.insert(role.to_vec(), 1);
            }
        }
    });
    survey
}

impl Survey {
    pub fn merge(&mut self, other: Self, most_roles: usize) -> Result<()> {
        other.fixed.into_iter().for_each(|(color, count)| *self.fixed.entry(color).or_default() += count);
        other.roles.into_iter().for_each(|(role, count)| *self.roles.entry(role).or_default() += count);
        if self.roles.len() > most_roles {
            return Err(Error::Limit(format!(
                "the copies differ in more ways than the limit of {} shades in a range; are they the same art? If they differ by slips, try `--tolerant`",
                limits::SHADES
            )));
        }
        Ok(())
    }
}

impl Shades {
    /// Gives each role a colour of its own, which is none of `reserved`.
    pub fn assign(survey: Survey, reserved: &[Color]) -> Result<Self> {
        let mut roles: Vec<_> = survey.roles.into_iter().collect();
        roles.sort_by(|a, b| (b.1, &a.0).cmp(&(a.1, &b.0)));
        let key_role =
            roles.iter().rev().max_by(|a, b| salience(a).total_cmp(&salience(b))).map(|(role, _)| role.clone());
        let key_role =
            key_role.ok_or_else(|| Error::input("the copies are all the same, so there is no range to learn"))?;

        // The commonest role of a colour keeps it, so the new art looks as much like the old as it can.
        let mut taken: HashSet<_> = survey.fixed.into_keys().collect();
        taken.extend(reserved);
        let kept: Vec<bool> = roles.iter().map(|(role, _)| role[0].a == 255 && taken.insert(role[0])).collect();
        let mut crowded: HashSet<_> = taken.iter().flat_map(|&color| nearest_lattice_points(color)).collect();
        let mut shades = Vec::new();
        for ((role, _), &kept) in roles.into_iter().zip(&kept) {
            let visible = role.iter().find(|color| color.a != 0).map_or(Color::BLACK, |color| color.opaque());
            let color = if kept { Some(visible) } else { stand_in(visible, &mut crowded) };
            shades.push((
                role,
                color.ok_or_else(|| Error::input("the art leaves no colour free to stand in for a shade"))?,
            ));
        }
        shades.sort_by_cached_key(|(_, color)| Lch::of(*color).lightness.to_bits());
        let key = shades.iter().position(|(role, _)| *role == key_role).unwrap_or_default();
        Ok(Self { shades, key, has_stand_ins: kept.contains(&false) })
    }

    pub fn len(&self) -> usize {
        self.shades.len()
    }

    pub fn source(&self) -> Vec<Color> {
        self.shades.iter().map(|&(_, color)| color).collect()
    }

    pub fn ramp(&self, copy: usize) -> Vec<Color> {
        self.shades.iter().map(|(role, _)| role[copy]).collect()
    }

    /// The picture in the source colours.
    pub fn redraw(&self, copies: &[Art]) -> Image {
        let colors: HashMap<&[Color], Color> =
            self.shades.iter().map(|(role, color)| (role.as_slice(), *color)).collect();
        let mut image = Image::new(copies[0].image.width(), copies[0].image.height());
        let pixels = image.pixels_mut();
        each_pixel(copies, |at, pixel, role| {
            pixels[at] = role.and_then(|role| colors.get(role)).map_or(pixel, |color| color.with_alpha(pixel.a));
        });
        image
    }
}

/// How well a shade stands for its ramp. An outline is common, but much the same dark in every copy.
fn salience((role, pixels): &(Role, u64)) -> f32 {
    let labs: Vec<_> = role.iter().filter(|color| color.a == 255).map(|&color| lab(color)).collect();
    let mean = [0, 1, 2].map(|axis| labs.iter().map(|lab| lab[axis]).sum::<f32>() / labs.len().max(1) as f32);
    let spread: f32 = labs.iter().map(|&lab| distance_squared(lab, mean)).sum();
    *pixels as f32 * spread * mean[0] * (1.0 - mean[0])
}

/// Stand-ins lie on a lattice, apart from all other colours, so that none is mistaken for a stray.
const LATTICE: i16 = 4;

fn nearest_lattice_points(color: Color) -> impl Iterator<Item = [i16; 3]> {
    let corner = move |bits: usize| {
        let channels = [color.r, color.g, color.b].map(i16::from);
        [0, 1, 2].map(|i| (channels[i] + if bits >> i & 1 == 1 { LATTICE - 1 } else { 0 }) / LATTICE)
    };
    (0..8).map(corner)
}

/// The nearest free point of the lattice, which it then takes.
fn stand_in(near: Color, crowded: &mut HashSet<[i16; 3]>) -> Option<Color> {
    let center = nearest_lattice_points(near).next()?;
    let shell = |radius: i16| {
        let span = move || -radius..=radius;
        let offsets = span().flat_map(move |r| span().map(move |g| (r, g))).flat_map(move |(r, g)| {
            let step = if r.abs() == radius || g.abs() == radius { 1 } else { 2 * radius as usize };
            span().step_by(step).map(move |b| [r, g, b])
        });
        offsets.map(move |offset| [0, 1, 2].map(|i| center[i] + offset[i]))
    };
    let is_free = |point: &[i16; 3]| point.iter().all(|at| (0..256 / LATTICE).contains(at)) && !crowded.contains(point);
    let point = (0..256 / LATTICE).flat_map(shell).find(is_free)?;
    crowded.insert(point);
    let [r, g, b] = point.map(|at| (at * LATTICE) as u8);
    Some(Color::rgba(r, g, b, 255))
}
