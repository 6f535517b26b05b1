//! Spotting masks beside their art, by their names.

use std::collections::{HashMap, HashSet};

use super::scan::Sheet;
use crate::convert::files::Found;

/// What games add to a file's stem to name its mask, and the mode that they mean by it.
const SUFFIXES: [(&str, &str); 8] = [
    ("_pc", "luma"),
    ("_mask", "luma"),
    ("-mask", "luma"),
    (".mask", "luma"),
    ("_tc", "luma"),
    ("_player", "multiply"),
    ("_team", "layer"),
    ("-team", "layer"),
];

/// The range that a starter manifest's masks are for.
pub const RANGE: &str = r##"# The masks take this range's colour. Their `mode` is a guess: it can be luma, multiply or layer.
[ranges.team]
source = "blue"
ramps.blue = "#3474e0"
ramps.red = "#d83a3c"
ramps.green = "#1fa040"
ramps.yellow = "#f0bc24"

"##;

pub fn stem(file: &Found) -> String {
    file.name.rsplit_once('.').unwrap_or_default().0.to_lowercase()
}

pub fn may_have_mask(file: &Found, stems: &HashSet<String>) -> bool {
    SUFFIXES.iter().any(|(suffix, _)| stems.contains(&(stem(file) + suffix)))
}

/// Gives each picture that has a mask of its size the `mask` key, and takes the masks out of `sheets`.
pub fn pair_masks(sheets: &mut Vec<Sheet>) {
    let by_stem: HashMap<_, _> = sheets.iter().map(|sheet| stem(&sheet.file)).zip(0..).collect();
    let mut masks = HashSet::new();
    for number in 0..sheets.len() {
        for (suffix, mode) in SUFFIXES {
            let Some(mask) = by_stem.get(&(stem(&sheets[number].file) + suffix)).map(|&place: &usize| &sheets[place])
            else {
                continue;
            };
            if mask.still.is_some() && mask.still == sheets[number].still {
                masks.insert(mask.file.name.clone());
                // An opaque layer would hide all of the art.
                let mode = if mode == "layer" && mask.is_opaque { "luma" } else { mode };
                let extension = mask.file.name.rsplit('.').next().unwrap_or_default();
                sheets[number].mask =
                    Some(format!(r#"{{ range = "team", file = "{{stem}}{suffix}.{extension}", mode = "{mode}" }}"#));
                break;
            }
        }
    }
    sheets.retain(|sheet| !masks.contains(&sheet.file.name));
}
