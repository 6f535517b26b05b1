//! One picture's copies, and how they differ apart from their pixels.

use std::{
    fs,
    path::{Path, PathBuf},
};

use foldhash::{HashMap, HashSet};

use super::{
    mending::{Change, Mending},
    names::without_name,
    original::Original,
    pairing::Group,
    strip::Strip,
};
use crate::{
    convert::{
        budget::Room,
        fault::Fault,
        files::{Finder, contents, paths},
        input::{self, Art, Bands, Mode, Transparent},
        options::SheetOptions,
    },
    limits,
};

pub struct Picture {
    /// Its path within the reference's folder.
    pub name: String,
    /// One for each ramp, the reference first.
    pub copies: Vec<Variant>,
    /// The manifest's entry whose options it has, if it has been listed.
    pub entry: Option<usize>,
}

/// A picture in one ramp.
pub struct Variant {
    pub image: PathBuf,
    pub strip: Option<Strip>,
    /// As the manifest has it for this copy, or else for the picture.
    pub transparent: Option<Transparent>,
    /// Whether it is one of several images of an atlas.
    is_page: bool,
    /// The atlas that describes the image.
    pub json: Option<PathBuf>,
    /// What it has that the reference lacks. It then stays in the manifest, if it is there.
    pub difference: Option<String>,
    /// What else would go with it, which no pack holds.
    pub extra: Option<&'static str>,
}

impl Variant {
    /// The file that a manifest lists.
    pub fn sheet(&self) -> &Path {
        self.json.as_ref().unwrap_or(&self.image)
    }

    fn read(&self, room: &Room<'_>) -> Result<Art, Fault> {
        let options = SheetOptions { transparent: self.transparent, ..SheetOptions::default() };
        Ok(Bands::open(&self.image, contents(&self.image, limits::FILE_BYTES)?, &options, false, room)?
            .art
            .into_owned())
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.image].into_iter().chain(&self.json)
    }
}

impl Picture {
    pub fn all(groups: Vec<Group>, original: &Original) -> Vec<Self> {
        let (sheets, pages) = atlases(&groups);
        let picture = |Group { name, paths, strips }| {
            let reference: &PathBuf = &paths[0];
            // A manifest that lists the image and not its JSON has chosen so.
            let is_wanted = |json: &PathBuf| original.listing(json).is_some() || original.listing(reference).is_none();
            let has_json = strips.is_empty() && sheets.get(reference).is_some_and(is_wanted);
            let variant = |(number, image): (usize, PathBuf)| {
                let json = sheets.get(&image).filter(|_| has_json).cloned();
                let is_page = pages.contains(&image);
                Variant {
                    image,
                    strip: strips.get(number).copied(),
                    transparent: None,
                    is_page,
                    json,
                    difference: None,
                    extra: None,
                }
            };
            let mut copies: Vec<_> = paths.into_iter().enumerate().map(variant).collect();
            let entry = copies.iter().find_map(|copy| Some(original.listing(copy.sheet())?.entry));
            for copy in &mut copies {
                let own = original.listing(copy.sheet()).map(|listed| listed.entry).or(entry);
                copy.transparent = own.and_then(|own| original.manifest.entries[own].options.transparent);
            }
            Self { name, copies, entry }
        };
        groups.into_iter().map(picture).collect()
    }

    /// The copies, mended.
    pub fn read_images(&self, mending: &Mending, room: &Room<'_>) -> Result<Vec<Art>, Fault> {
        Ok(self.read_changes(mending, room)?.0)
    }

    /// The same, and what mending changed in each.
    pub fn read_changes(&self, mending: &Mending, room: &Room<'_>) -> Result<(Vec<Art>, Vec<Vec<Change>>), Fault> {
        let read_copy = |copy: &Variant| {
            if copy.is_page {
                return Err(Fault::input("it is one of several pages of an atlas, which cannot be learned from"));
            }
            let art = copy.read(room).map_err(|fault| fault.about(copy.image.display()))?;
            match copy.strip {
                Some(strip) => strip.cut(&art),
                None => Ok((art, [0; 2])),
            }
        };
        let (mut images, corners): (Vec<Art>, Vec<_>) = self.copies.iter().map(read_copy).collect::<Result<_, _>>()?;
        let size = |art: &Art| (art.image.width(), art.image.height());
        if images.iter().any(|image| size(image) != size(&images[0])) {
            return Err(Fault::input("its copies differ in size"));
        }
        let (width, mut changes) = (images[0].image.width(), vec![Vec::new(); images.len()]);
        mending.apply(&mut images, |copy, at, from, to| {
            let position = [corners[copy][0] + at as u32 % width, corners[copy][1] + at as u32 / width];
            changes[copy].push(Change { file: self.copies[copy].image.clone(), position, from, to });
        });
        Ok((images, changes))
    }

    /// The [`Variant::extra`] of each copy, given its image.
    pub fn extras(&self, images: &[Art], ramps: &[String]) -> Vec<Option<&'static str>> {
        let json = |number: usize| {
            let text = fs::read_to_string(self.copies[number].json.as_ref()?).ok()?;
            Some([without_name(&text, &ramps[number]), text])
        };
        let reference = json(0);
        let extra = |(number, image): (usize, &Art)| match (json(number), &reference) {
            (Some(own), Some(reference)) if own[0] != reference[0] && own[1] != reference[1] => {
                Some("its JSON has data of its own")
            }
            _ => (image.layers > 1).then_some("its layers are flattened"),
        };
        images.iter().enumerate().map(extra).collect()
    }

    /// The [`Variant::difference`] of each copy, given its image.
    pub fn differences(
        &self,
        images: &[Art],
        ramps: &[String],
        original: &Original,
        room: &Room<'_>,
    ) -> Result<Vec<Option<String>>, Fault> {
        let read_json = |copy: &Variant| copy.json.as_ref().map(|json| read(json, room)).transpose();
        let sheets: Vec<_> = self.copies.iter().map(read_json).collect::<Result<_, _>>()?;
        let art = |number: usize| sheets[number].as_ref().unwrap_or(&images[number]);
        let options = |entry: usize| &original.manifest.entries[entry].options;
        let difference = |(number, copy): (usize, &Variant)| {
            let listed = original.listing(copy.sheet()).map(|listed| options(listed.entry));
            if copy.strip.is_some_and(|strip| strip.count as usize > ramps.len()) {
                return Some("parts of it are no copies".into());
            }
            let own = differing_parts([art(number), art(0)], [&ramps[number], &ramps[0]]);
            if !own.is_empty() {
                return Some(format!("its {} differ from {}'s", own.join(" and "), ramps[0]));
            }
            (listed.is_some() && listed != self.entry.map(options))
                .then(|| "the manifest gives it other options".into())
        };
        Ok(self.copies.iter().enumerate().map(difference).collect())
    }
}

pub fn read(path: &Path, room: &Room<'_>) -> Result<Art, Fault> {
    input::read(path, Mode::Exact, room).map_err(|fault| fault.about(path.display()))
}

/// What `art` has that `other` lacks, besides pixels. Names may differ by their ramps' names.
pub fn differing_parts([art, other]: [&Art; 2], ramps: [&str; 2]) -> Vec<&'static str> {
    if art.cells.is_empty() {
        return Vec::new();
    }
    let is_still = |art: &Art| art.cells.len() <= 1 && art.frame_names.is_empty();
    let frames = |art: &Art| Vec::from_iter(art.cells.iter().map(|cell| (cell.size, cell.source)));
    let pivots = |art: &Art| Vec::from_iter(art.cells.iter().filter_map(|cell| cell.pivot));
    let is_renamed = |(a, b): (&String, &String)| a != b && without_name(a, ramps[0]) != without_name(b, ramps[1]);
    let animations_differ = art.animations.len() != other.animations.len()
        || art
            .animations
            .iter()
            .zip(&other.animations)
            .any(|(a, b)| is_renamed((&a.name, &b.name)) || (a.playback, &a.steps) != (b.playback, &b.steps));
    let names_differ = art.frame_names.len() > other.frame_names.len()
        || art.frame_names.iter().zip(&other.frame_names).any(is_renamed);
    let parts = [
        ("frames", !(is_still(art) && is_still(other)) && frames(art) != frames(other)),
        ("frame names", names_differ),
        ("pivots", pivots(art) != pivots(other)),
        ("animations or durations", animations_differ),
    ];
    parts.into_iter().filter(|&(_, differs)| differs).map(|(part, _)| part).collect()
}

/// For each image that has one in its folder, the atlas that describes it. And the images of atlases that have several.
fn atlases(groups: &[Group]) -> (HashMap<PathBuf, PathBuf>, HashSet<PathBuf>) {
    let folders: HashSet<_> = groups.iter().flat_map(|group| &group.paths).map(|path| paths::folder_of(path)).collect();
    let (mut sheets, mut pages) = (HashMap::default(), HashSet::default());
    let files = folders.into_iter().flat_map(|folder| Finder::new(folder).matches("*").unwrap_or_default());
    for json in files.filter(|file| input::is_atlas(&file.path)) {
        let image = match <[_; 1]>::try_from(input::images_of(&json.path)) {
            Ok([image]) => image,
            Err(several) => {
                pages.extend(several);
                continue;
            }
        };
        if json.path.file_stem() == image.file_stem() || !sheets.contains_key(&image) {
            sheets.insert(image, json.path);
        }
    }
    (sheets, pages)
}
