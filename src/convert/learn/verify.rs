//! Building the edited manifest as a user would, before it is saved.

use std::{borrow::Cow, fs, path::PathBuf};

use foldhash::{HashMap, HashSet};

use super::{
    edit::Edit,
    mending::Mending,
    original::Original,
    picture::{Picture, Variant, differing_parts, read},
};
use crate::{
    Baker, Choice, Error, Frame, Look, Pack, Palette, Result,
    convert::{
        budget::{self, Room},
        converter::Converter,
        fault::{Fault, in_file},
        files::Finder,
        input::{self, Art, Bands},
        manifest::{Listed, Manifest},
        options::SheetOptions,
    },
};

/// Checks the manifest's new `text`, in which each picture has become the sheet of that name and
/// path. Gives the real paths that it reads.
pub fn verify(
    edit: &Edit<'_>,
    text: &str,
    pictures: &[Picture],
    mending: &Mending,
    sheets: &[(String, PathBuf)],
) -> Result<HashSet<PathBuf>> {
    let path = &edit.original.manifest.path;
    let finder = &mut Finder::beside(path);
    let manifest = Manifest::parse(path, text, finder)?;
    let listed = manifest.sheets(finder)?;
    check_sequences(edit)?;
    check_the_rest(edit, &manifest, &listed, finder)?;

    if manifest.entries.iter().any(|entry| entry.options.sequence) {
        Converter::of(&manifest, listed.clone(), finder).run()?;
    }
    let converter = Converter::file_by_file(&manifest, listed.clone(), finder);
    let pack = converter.run()?.pack;
    let ids: HashMap<_, _> = pack.sheets().map(|(id, sheet)| (sheet.name(), id)).collect();
    let entries: HashMap<_, _> = listed.iter().map(|sheet| (&sheet.file.name, sheet.entry)).collect();
    let bakers = bakers(&pack, edit)?;
    let check = |(picture, (name, file)): &(&Picture, &(String, PathBuf)), room: &Room<'_>| {
        let (Some(&id), Some(&entry)) = (ids.get(name.as_str()), entries.get(name)) else {
            return Err(in_file(file)("the manifest would not find this file, so nothing was written").into());
        };
        let old_options = picture.entry.map(|entry| &edit.original.manifest.entries[entry].options);
        let keeps_options = layout(&manifest.entries[entry].options) == old_options.map(layout).unwrap_or_default();
        let reference = picture.copies[0].sheet();
        if !keeps_options || (file != reference && !keeps_frames(file, picture, old_options, room)?) {
            return Err(
                in_file(reference)("its frames, pivots or animations would change, so nothing was written").into()
            );
        }
        let drawn = as_sheets(picture, mending, room)?;
        for ((copy, baker), own) in picture.copies.iter().zip(&bakers).zip(&drawn) {
            let baked = baker.sheet(id)?;
            let is_right = |at| baked[at] == own.image[at].faded(255);
            let pixels_of = |frame: &Frame| {
                let ([left, top], [width, height]) = (frame.position(), frame.size());
                (top..top + height).flat_map(move |y| (left..left + width).map(move |x| (x, y)))
            };
            let has_its_size = (baked.width(), baked.height()) == (own.image.width(), own.image.height());
            if !has_its_size || !pack.sheet(id)?.frames().iter().flat_map(pixels_of).all(is_right) {
                return Err(in_file(&copy.image)(
                    "the manifest would not reproduce this file exactly, so nothing was written",
                )
                .into());
            }
        }
        Ok(())
    };
    budget::each(&Vec::from_iter(pictures.iter().zip(sheets)), check).into_iter().collect::<Result<()>>()?;

    let mut needed: HashSet<_> = converter.inputs().filter_map(|path| fs::canonicalize(path).ok()).collect();
    for sheet in listed.iter().filter(|sheet| !edit.leaving.contains(&sheet.file.name) && sheet.is_passed_over()) {
        needed.remove(&fs::canonicalize(&sheet.file.path).unwrap_or_default());
    }
    Ok(needed)
}

/// The copies, mended, and laid out as the reference's sheet is.
fn as_sheets(picture: &Picture, mending: &Mending, room: &Room<'_>) -> Result<Vec<Art>, Fault> {
    let Some(json) = &picture.copies[0].json else { return picture.read_images(mending, room) };
    let keyed = |art: Art, copy: &Variant| Bands::whole(Cow::Owned(art), copy.transparent).art.into_owned();
    let sheets = picture
        .copies
        .iter()
        .map(|copy| input::read_with_frames_of(json, &copy.image, room).map(|art| keyed(art, copy)));
    let mut sheets: Vec<_> = sheets.collect::<Result<_, _>>()?;
    mending.apply(&mut sheets, |_, _, _, _| ());
    Ok(sheets)
}

/// A sequence whose files went to two entries would become two sheets.
fn check_sequences(edit: &Edit<'_>) -> Result<()> {
    let Original { manifest, sheets, .. } = edit.original;
    let sequence_of = |sheet: &Listed| {
        input::sheet_of(&sheet.file.name)
            .filter(|_| manifest.entries[sheet.entry].options.sequence)
            .map(|(name, _)| name)
    };
    let (leaving, staying): (Vec<_>, Vec<_>) = sheets.iter().partition(|sheet| edit.leaving.contains(&sheet.file.name));
    let leaving: HashSet<_> = leaving.into_iter().filter_map(sequence_of).collect();
    match staying.into_iter().find(|sheet| sequence_of(sheet).is_some_and(|name| leaving.contains(&name))) {
        Some(sheet) => Err(in_file(&sheet.file.path)(
            "it is not in every copy, as the rest of its sequence is, so nothing was written",
        )),
        None => Ok(()),
    }
}

/// The palette only gains the range, and each other sheet that built before builds the same.
fn check_the_rest(edit: &Edit<'_>, manifest: &Manifest, listed: &[Listed], finder: &Finder) -> Result<()> {
    let original = edit.original;
    let changed = |what: &str| {
        Err(Error::Input(format!("{what} would change, so nothing was written")).about(manifest.path.display()))
    };
    let ranges = manifest.palette.ranges.iter().filter(|range| range.name != edit.range).cloned().collect();
    if (Palette { ranges, ..manifest.palette.clone() }) != original.manifest.palette {
        return changed("its other ranges, looks or schemes");
    }

    let learned: HashSet<_> = edit.learned.values().flatten().collect();
    let others = listed.iter().filter(|sheet| !learned.contains(&sheet.file.name) && !sheet.is_passed_over());
    let mut others: HashMap<_, _> = others.map(|sheet| (&sheet.file.name, sheet)).collect();
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for sheet in original.sheets.iter().filter(|sheet| !edit.leaving.contains(&sheet.file.name)) {
        let Some(same) = others.remove(&sheet.file.name) else { return changed(&sheet.file.name) };
        before.push(sheet.clone());
        after.push(same.clone());
    }
    if let Some(extra) = others.keys().min() {
        return changed(&format!("whether it lists {extra}"));
    }

    let before = Converter::file_by_file(&original.manifest, before, finder).attempt(|_, _| ())?.0.pack;
    let built: HashSet<_> = before.sheets().map(|(_, sheet)| sheet.name()).collect();
    after.retain(|sheet| built.contains(sheet.file.name.as_str()));
    let after = Converter::file_by_file(manifest, after, finder).run()?.pack;
    if before.has_the_art_of(&after) { Ok(()) } else { changed("its other sheets") }
}

/// One for each ramp. The artist's files show other ranges in their source ramps, whatever a sheet's default is.
fn bakers<'a>(pack: &'a Pack, edit: &Edit<'_>) -> Result<Vec<Baker<'a>>> {
    let ranges = pack.palette().ranges.iter();
    let as_drawn: Look = ranges.map(|range| Choice::ramp(range.name.clone(), range.source().name.clone())).collect();
    let baker =
        |ramp: &String| Baker::new(pack, as_drawn.clone().with(Choice::ramp(edit.range.to_owned(), ramp.clone())));
    edit.ramps.iter().map(baker).collect()
}

/// The options that have nothing to do with colour.
fn layout(options: &SheetOptions) -> SheetOptions {
    SheetOptions { ranges: None, transparent: None, look: Look::default(), ..options.clone() }
}

fn keeps_frames(
    new_art: &std::path::Path,
    picture: &Picture,
    options: Option<&SheetOptions>,
    room: &Room<'_>,
) -> Result<bool, Fault> {
    if picture.copies[0].strip.is_some() {
        // Places and numbers in the whole sheet mean others in one row of it.
        return Ok(options.is_none_or(|options| options.rects.is_empty() && options.animations.is_empty()));
    }
    let (old, mut new) = (read(picture.copies[0].sheet(), room)?, read(new_art, room)?);
    // Frames that were one after another in a file now lie side by side.
    new.cells.iter_mut().zip(&old.cells).for_each(|(new, old)| new.source = old.source);
    Ok(differing_parts([&old, &new], [""; 2]).is_empty())
}
