//! Ranges whose ramps are the palette files beside each sheet.

use std::path::PathBuf;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{
    files::{Finder, Found, paths::stem},
    input::read_slots,
};
use crate::{Color, Error, Palette, Ramp, Range, Result, limits};

/// A range's `beside` key.
#[derive(Clone, Debug)]
pub(super) struct Beside {
    /// The range's number.
    pub range: usize,
    pub pattern: String,
    /// Whether the files are stored last slot first.
    pub reverse: bool,
}

/// The palette files that one sheet has for one range.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct PaletteFiles {
    range: usize,
    reverse: bool,
    /// Each with its ramp's name.
    files: Vec<(String, PathBuf)>,
}

impl Beside {
    /// The files of each of `sheets` that has any.
    pub fn find(&self, sheets: &[Found], finder: &mut Finder) -> Result<Vec<Option<PaletteFiles>>> {
        let mut matches: Vec<_> = sheets.iter().map(|sheet| self.matches(sheet, finder)).collect::<Result<_>>()?;
        // `bat_king_shiny.pal` is `shiny` of `bat_king.png`, and not `king_shiny` of `bat.png`.
        let mut shortest_names = HashMap::default();
        for (name, path) in matches.iter().flatten() {
            let shortest = shortest_names.entry(path.clone()).or_insert(usize::MAX);
            *shortest = name.len().min(*shortest);
        }
        for files in &mut matches {
            files.retain(|(name, path)| name.len() == shortest_names[path]);
        }
        let found = |files: Vec<_>| {
            (!files.is_empty()).then_some(PaletteFiles { range: self.range, reverse: self.reverse, files })
        };
        Ok(matches.into_iter().map(found).collect())
    }

    fn matches(&self, sheet: &Found, finder: &mut Finder) -> Result<Vec<(String, PathBuf)>> {
        // In `{stem}_*.pal`, only what the wildcard matches names the ramp.
        let template = stem(&self.pattern).replace("{stem}", stem(&sheet.name));
        let [before, after] =
            [template.split_once('*').map(|parts| parts.0), template.rsplit_once('*').map(|parts| parts.1)]
                .map(|part| part.unwrap_or_default().chars().count());
        let mut files = Vec::new();
        for Found { name, path, .. } in finder.near(sheet, &self.pattern)? {
            let letters: Vec<_> = stem(&name).chars().collect();
            let matched = letters.get(before..letters.len().saturating_sub(after)).filter(|part| !part.is_empty());
            finder.inputs.insert(path.clone());
            files.push((String::from_iter(matched.unwrap_or(&letters)), path));
        }
        Ok(files)
    }
}

/// Reads each sheet's files into the palette, and gives the numbers of each sheet's own ranges.
pub(super) fn add_own_ranges<'a>(
    palette: &mut Palette,
    sheets: impl Iterator<Item = &'a [PaletteFiles]>,
) -> Result<Vec<Vec<u16>>> {
    let (mut sets, mut places, mut numbers) = (Vec::new(), HashMap::default(), Vec::new());
    for sheet in sheets {
        let mut own = Vec::new();
        for files in sheet {
            let place = *places.entry(files).or_insert(sets.len());
            if place == sets.len() {
                sets.push(files);
            }
            own.push((palette.ranges.len() + place) as u16);
        }
        own.sort_unstable();
        numbers.push(own);
    }
    limits::check(sets.len(), limits::OWN_PALETTES, "sheets with palettes of their own")?;
    let own: Vec<_> = sets.par_iter().map(|set| set.read(&palette.ranges[set.range])).collect();
    palette.own = own.into_iter().collect::<Result<_>>()?;
    if !sets.is_empty() {
        gather_names(palette, &sets)?;
    }
    Ok(numbers)
}

/// Gives each range the names of all its sheets' ramps. File names ignore case, so a name has one spelling, in lower case if any is.
fn gather_names(palette: &mut Palette, sets: &[&PaletteFiles]) -> Result<()> {
    let mut spellings = HashMap::<_, String>::default();
    for ramp in palette.own.iter().flat_map(|own| &own.ramps[1..]) {
        let spelling = spellings.entry(ramp.name.to_lowercase()).or_default();
        *spelling = ramp.name.clone().max(spelling.clone());
    }
    let mut listed = foldhash::HashSet::default();
    for (own, set) in palette.own.iter_mut().zip(sets) {
        for ramp in &mut own.ramps[1..] {
            ramp.name.clone_from(&spellings[&ramp.name.to_lowercase()]);
            if listed.insert((set.range, ramp.name.clone())) {
                palette.ranges[set.range].ramps.push(Ramp { name: ramp.name.clone(), colors: Vec::new() });
            }
        }
    }
    palette.validate()?;
    // The manifest could not check these names.
    let palette = &*palette;
    for (name, look) in palette.looks() {
        palette.check_look(&look).map_err(|error| error.about(format_args!("look `{name}`")))?;
    }
    for (name, scheme) in palette.schemes() {
        scheme.check([palette].into_iter()).map_err(|error| error.about(format_args!("scheme `{name}`")))?;
    }
    Ok(())
}

impl PaletteFiles {
    /// The source ramp comes first, and the others take its length.
    fn read(&self, shared: &Range) -> Result<Range> {
        let (name, mut files) = (&shared.source().name, Vec::from_iter(&self.files));
        let Some(source) = files.iter().position(|(own, _)| own.to_lowercase() == name.to_lowercase()) else {
            let cause =
                format!("`{}` has no source ramp here, since no palette beside it is called `{name}`", shared.name);
            return Err(Error::Input(cause).about(files[0].1.display()));
        };
        let (_, path) = files.remove(source);
        let shades: Vec<_> = self.slots(path)?.into_iter().map(|slot| slot.unwrap_or(Color::BLACK).opaque()).collect();
        limits::check(shades.len(), limits::SHADES, "shades in a range")
            .map_err(|error| error.about(path.display()))?;

        let mut ramps = vec![Ramp { name: name.clone(), colors: shades.clone() }];
        for (name, path) in files {
            if ramps.iter().any(|ramp| ramp.name.to_lowercase() == name.to_lowercase()) {
                return Err(Error::Input(format!("two palettes here would be called `{name}`")).about(path.display()));
            }
            let slots = self.slots(path)?.into_iter().chain(std::iter::repeat(None));
            ramps.push(Ramp {
                name: name.clone(),
                colors: shades.iter().zip(slots).map(|(&shade, slot)| slot.unwrap_or(shade)).collect(),
            });
        }
        let slots = (0..=u8::MAX).take(shades.len()).collect();
        Ok(Range { name: shared.name.clone(), ramps, source: 0, key: 0, cycle: None, slots })
    }

    fn slots(&self, path: &std::path::Path) -> Result<Vec<Option<Color>>> {
        let mut slots = read_slots(path)?;
        if self.reverse {
            slots.reverse();
        }
        Ok(slots)
    }
}
