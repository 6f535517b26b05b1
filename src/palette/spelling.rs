//! Telling a misspelt name from one that is meant for another pack.

use super::{Choice, Paint, Palette, Range};
use crate::Result;

pub fn check_range(name: &str, palette: &Palette) -> Result<()> {
    if is_slip(name, palette.ranges.iter().map(Range::name)) { palette.range(name).map(drop) } else { Ok(()) }
}

pub fn check_choice(choice: &Choice, palette: &Palette) -> Result<()> {
    let Some(range) = palette.ranges.iter().find(|range| range.name == choice.range) else {
        return check_range(&choice.range, palette);
    };
    match &choice.paint {
        Paint::Ramp(name) if !is_slip(name, range.ramps.iter().map(|ramp| ramp.name.as_str())) => Ok(()),
        _ => choice.check([palette].into_iter()),
    }
}

/// Whether `name` is within one edit of a known one, or two if it is long, whatever the case.
/// `team7` beside `team1` is no slip.
fn is_slip<'a>(name: &str, mut known: impl Iterator<Item = &'a str>) -> bool {
    let (lower, most_edits) = (name.to_lowercase(), if name.len() < 8 { 1 } else { 2 });
    let unnumbered = |name: &str| name.replace(|letter: char| letter.is_ascii_digit(), "");
    let is_sibling = |known: &str| unnumbered(known) == unnumbered(name) && unnumbered(known) != known;
    known.any(|known| {
        known.len().abs_diff(name.len()) <= 2 * most_edits
            && known != name
            && !is_sibling(known)
            && strsim::osa_distance(&lower, &known.to_lowercase()) <= most_edits
    })
}
