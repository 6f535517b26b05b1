//! Whether indexed art has a range's shades in the slots that the manifest says.

use crate::{Color, Error, Range, Result, convert::warning::Concern};

/// `is_used` says which slots of `palette` the art has pixels of.
///
/// Other colours in the slots are allowed, since many games draw in a placeholder palette. The
/// range's own colours in other slots are not: something has reordered the file.
pub(super) fn check(range: &Range, palette: &[Color], is_used: &[bool; 256]) -> Result<Option<Concern>> {
    let shades = || range.slots.iter().map(|&slot| usize::from(slot)).zip(&range.source().colors);
    let holds = |slot: usize, shade: &Color| palette.get(slot).is_some_and(|color| color.opaque() == *shade);
    let misplaced = || shades().filter(|&(slot, shade)| !holds(slot, shade));
    let is_home = |slot: usize, shade: &Color| shades().any(|own| own == (slot, shade));
    let moved = misplaced().filter_map(|(slot, shade)| {
        let now = (0..palette.len()).find(|&now| is_used[now] && holds(now, shade) && !is_home(now, shade))?;
        Some((slot, shade, now))
    });

    let has_every_shade = shades().all(|(_, shade)| (0..palette.len()).any(|slot| holds(slot, shade)));
    // Optimisers also drop the colours that no pixel has. Greys prove nothing, as placeholders are made of them.
    let is_stripped = palette.iter().zip(is_used).all(|(color, &is_used)| is_used || color.a == 0);
    let is_grey = |shade: &Color| shade.r == shade.g && shade.g == shade.b;
    for (slot, shade, now) in moved {
        if has_every_shade || (is_stripped && !is_grey(shade)) {
            return Err(Error::Input(format!(
                "its slots have been reordered, as PNG optimisers do: {shade} of `{}` is in slot {now}, not {slot}. \
                 Use the original file, or match by colour, without `indexed = true`",
                range.name
            )));
        }
    }
    Ok(misplaced().any(|(slot, _)| is_used[slot]).then(|| Concern::OtherColorsInSlots { range: range.name.clone() }))
}
