//! What the converter notices in art that it can still convert.

use std::{fmt, mem::discriminant, path::PathBuf};

/// Something about a file that is probably a mistake.
#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    pub(super) file: String,
    pub(super) concern: Concern,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Concern {
    /// The first pixel whose index has no colour.
    PastPalette {
        pixel: [u32; 2],
        index: u8,
        colors: usize,
    },
    NothingVisible,
    /// It has no transparency, and what looks like a background.
    ColorKey {
        key: crate::Color,
    },
    OtherColorsInSlots {
        range: String,
    },
    /// `meta.size` is not the size of the image that was read.
    OtherImageSize {
        stated: [u32; 2],
        image: PathBuf,
        size: [u32; 2],
    },
    /// Two different pictures fit a JSON sheet equally well.
    TwoImages {
        read: PathBuf,
        other: PathBuf,
    },
    /// A JSON sheet is taken to hold only this tag's frames.
    OneTag {
        tag: String,
    },
    /// A JSON sheet's frame numbers could count from 0 or from 1.
    FirstNumber {
        first: i64,
    },
    GuessedSprite {
        tag: String,
        sprite: String,
    },
    TagLeftOut {
        tag: String,
    },
    /// A slice with a pivot, in a JSON sheet of several sprites.
    UnownedSlice {
        slice: String,
    },
    /// A range from an image has source shades that no art uses.
    UnusedShades {
        range: String,
        count: usize,
        column_fits: bool,
    },
}

impl Warning {
    /// The file that it is about.
    pub fn file(&self) -> &str {
        &self.file
    }
}

/// A line for each kind of concern.
pub(super) fn summary(warnings: &[Warning]) -> Vec<String> {
    let mut kinds: Vec<(&Warning, usize)> = Vec::new();
    for warning in warnings {
        match kinds.iter_mut().find(|(first, _)| discriminant(&first.concern) == discriminant(&warning.concern)) {
            Some((_, others)) => *others += 1,
            None => kinds.push((warning, 0)),
        }
    }
    let line = |(first, others): (&Warning, usize)| match others {
        0 => first.to_string(),
        _ => format!("{first} ({others} more like this; `palswap check` lists them)"),
    };
    kinds.into_iter().map(line).collect()
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.file)?;
        match &self.concern {
            Concern::PastPalette { pixel: [x, y], index, colors } => write!(
                f,
                "the pixel at {x},{y} has index {index}, past its palette of {colors}, so it is black, as in browsers"
            ),
            Concern::NothingVisible => write!(f, "it has no visible pixel"),
            Concern::ColorKey { key } => {
                write!(f, "it has no transparency; if {key} is its background, add `transparent = \"{key}\"`")
            }
            Concern::OtherColorsInSlots { range } => {
                write!(f, "the slots of `{range}` hold other colours than its source ramp, which they will show")
            }
            Concern::OtherImageSize { stated: [w, h], image, size: [width, height] } => {
                write!(
                    f,
                    "it describes an image of {w}x{h}, but {} is {width}x{height}; is one of them stale?",
                    image.display()
                )
            }
            Concern::TwoImages { read, other } => write!(
                f,
                "its image is taken to be {}, but {} fits as well; correct one of the names",
                read.display(),
                other.display()
            ),
            Concern::OneTag { tag } => write!(
                f,
                "it lacks some tags' frames and is as long as `{tag}`, so it is read as an export of that tag; \
                 {{tag}} in Aseprite's Item Filename would make it certain"
            ),
            Concern::FirstNumber { first } => {
                write!(f, "its frame numbers start at 1, and are taken to count from {first}; check its animations")
            }
            Concern::GuessedSprite { tag, sprite } => write!(
                f,
                "the tag `{tag}` is taken to be of `{sprite}`, which it fits best; \
                 {{tag}} in Aseprite's Item Filename would make it certain"
            ),
            Concern::TagLeftOut { tag } => write!(
                f,
                "the tag `{tag}` has none of its frames and is left out; if only some frames were exported, \
                 put {{tag}} in Aseprite's Item Filename"
            ),
            Concern::UnownedSlice { slice } => write!(
                f,
                "the pivot of slice `{slice}` is left out, because the file does not say which sprite it belongs to; \
                 put the sprite's name in the slice's"
            ),
            Concern::UnusedShades { range, count, column_fits } => {
                write!(f, "no art uses {count} of the source shades of `{range}`")?;
                if *column_fits {
                    write!(f, "; the art has the colours of the image's first column, so try `columns = true`")?;
                }
                Ok(())
            }
        }
    }
}
