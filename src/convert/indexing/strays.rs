//! Colours that are outside a closed palette, or suspiciously near a shade of an open one.

use std::{cmp::Reverse, collections::BTreeMap, fmt};

use serde::Serialize;

use super::{classify::Classifier, frame::IndexedFrame};
use crate::{
    Color, Image,
    convert::{
        input::{Art, Cell},
        mask::Plane,
    },
    pack::Meaning,
};

/// How many colours a report lists for one file, and a warning for all.
const LISTED: usize = 16;
const WARNED: usize = 3;

const MARKS: [Color; 2] = [Color::hex(0xff00ff), Color::hex(0x00ffff)];

const PROFILE: &str = "has a colour profile or gamma. Stored values are matched as they are, so export it again \
                       without converting its colours";

/// The stray colours of one sheet.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StrayReport {
    /// The sheet's file.
    pub file: String,
    /// Up to 16 of its stray colours, in order of appearance.
    pub strays: Vec<Stray>,
    /// How many stray colours it has in all.
    pub colors: usize,
    /// Whether the file has a colour profile, whose application may have moved them.
    pub has_profile: bool,
    /// Whether the palette is closed, which makes them errors.
    pub closed: bool,
}

/// One stray colour, at any alpha.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stray {
    /// Its RGB.
    pub color: Color,
    /// How many of the sheet's pixels have it.
    pub pixels: u64,
    /// The first frame that has it.
    pub frame: usize,
    /// Its first pixel in that frame, as x,y in the source file.
    pub position: [i64; 2],
    /// The palette entry that it is nearest to.
    pub nearest: Option<Color>,
    /// Which shade that entry is, in words, unless it is a fixed colour.
    pub shade: Option<String>,
}

pub(super) fn find(
    art: &Art,
    cells: &[Cell],
    frames: &[Option<IndexedFrame>],
    classifier: &Classifier<'_>,
) -> Option<StrayReport> {
    // For each colour: its first frame, y and x, and its pixel count.
    let mut found: BTreeMap<Color, ([usize; 3], u64)> = BTreeMap::new();
    for (frame, IndexedFrame { trimmed, meanings, .. }) in
        frames.iter().enumerate().filter_map(|(number, frame)| Some((number, frame.as_ref()?)))
    {
        let stray = |meaning: &Meaning| match *meaning {
            Meaning::Fixed(color) if classifier.is_stray(art, color) => Some(color.opaque()),
            _ => None,
        };
        if meanings.iter().find_map(stray).is_none() {
            continue;
        }
        let strays: Vec<_> = meanings.iter().map(stray).collect();
        let size @ [width, height] = trimmed.size.map(usize::from);
        let mut seen = vec![([usize::MAX; 3], 0); strays.len()];
        for (at, index) in
            (0..width * height).map(|at| (at, trimmed.index(at))).filter(|&(_, index)| strays[index].is_some())
        {
            let [x, y] = trimmed.flip.apply([at % width, at / width], size);
            let place = [frame, y + usize::from(trimmed.offset[1]), x + usize::from(trimmed.offset[0])];
            seen[index] = (seen[index].0.min(place), seen[index].1 + 1);
        }
        for (color, (place, pixels)) in strays.into_iter().zip(seen).filter_map(|(color, seen)| Some((color?, seen))) {
            let total = found.entry(color).or_insert((place, 0));
            *total = (total.0.min(place), total.1 + pixels);
        }
    }

    let mut found: Vec<_> = found.into_iter().collect();
    found.sort_by_key(|&(_, (place, _))| place);
    let describe = |&(color, ([frame, y, x], pixels)): &(Color, ([usize; 3], u64))| {
        let (nearest, shade) = classifier.nearest(color).unzip();
        Stray {
            color,
            pixels,
            frame,
            position: cells[frame].in_source([x as i64, y as i64]),
            nearest,
            shade: shade.flatten(),
        }
    };
    (!found.is_empty()).then(|| StrayReport {
        file: String::new(),
        strays: found.iter().take(LISTED).map(describe).collect(),
        colors: found.len(),
        has_profile: art.has_profile,
        closed: classifier.is_closed(),
    })
}

/// One short warning for all the sheets, which shows the commonest colours.
pub(in crate::convert) fn warning(reports: &[StrayReport]) -> Option<String> {
    let mut by_color: BTreeMap<Color, (&StrayReport, &Stray, usize)> = BTreeMap::new();
    for report in reports {
        report.strays.iter().for_each(|stray| by_color.entry(stray.color).or_insert((report, stray, 0)).2 += 1);
    }
    let mut groups: Vec<_> = by_color.into_values().collect();
    groups.sort_by_key(|&(.., files)| Reverse(files));

    let mut text =
        format!("colours very near a shade will not be swapped, in {}:", count(reports.len() as u64, "file"));
    for &(report, stray, files) in groups.iter().take(WARNED) {
        text += &format!("\n  {}: {stray}", report.file);
        if files > 1 {
            text += &format!(" (also in {})", count(files as u64 - 1, "other file"));
        }
    }
    if let Some((report, ..)) = groups.iter().take(WARNED).find(|(report, ..)| report.has_profile) {
        text += &format!("\n  {} {PROFILE}", report.file);
    }
    if groups.len() > WARNED || groups.first()?.2 > 1 {
        text += "\n  `palswap check` lists every file";
    }
    Some(text)
}

/// The sheet dimmed, with its strays in magenta, or `None` if it has none.
pub(in crate::convert) fn mark(mut art: Art, classifier: &Classifier<'_>) -> Option<Image> {
    let mut picture = std::mem::replace(&mut art.image, Image::new(0, 0));
    let is_stray = |pixel| matches!(classifier.meaning(&art, pixel), Ok(Meaning::Fixed(color)) if classifier.is_stray(&art, color));
    picture.pixels().iter().find(|&&pixel| is_stray(pixel))?;
    for pixel in picture.pixels_mut() {
        let dimmed = dimmed(art.color(*pixel));
        *pixel = if is_stray(*pixel) { MARKS[0] } else { dimmed };
    }
    Some(picture)
}

/// The sheet dimmed, with its masks over it.
pub(in crate::convert) fn mark_masks(mut art: Art, planes: &[Plane<'_>]) -> Image {
    art.look_up_slots();
    art.image.pixels_mut().iter_mut().for_each(|pixel| *pixel = dimmed(*pixel));
    for (plane, mark) in planes.iter().zip(MARKS) {
        let pairs = art.image.pixels_mut().iter_mut().zip(plane.image.pixels());
        pairs.for_each(|(pixel, texel)| *pixel = mark.with_alpha(texel.a).over(*pixel));
    }
    art.image
}

fn dimmed(color: Color) -> Color {
    color.faded(80).over(Color::hex(0x202020))
}

fn count(number: u64, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

impl fmt::Display for Stray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { color, pixels, frame, position: [x, y], .. } = self;
        write!(f, "{color} on {}, first in frame {frame} at {x},{y}", count(*pixels, "pixel"))?;
        match self.nearest {
            Some(nearest) => write!(f, "; nearest is {nearest}, {}", self.shade.as_deref().unwrap_or("a fixed colour")),
            None => Ok(()),
        }
    }
}

impl fmt::Display for StrayReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fault = if self.closed { "outside the palette" } else { "very near a shade" };
        write!(f, "{}: {} {fault}", self.file, count(self.colors as u64, "colour"))?;
        self.strays.iter().try_for_each(|stray| write!(f, "\n  {stray}"))?;
        if self.colors > self.strays.len() {
            write!(f, "\n  and {} more; `palswap snap` brings art onto the palette", self.colors - self.strays.len())?;
        }
        if self.has_profile {
            write!(f, "\n  The file {PROFILE}")?;
        }
        Ok(())
    }
}
