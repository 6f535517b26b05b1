//! What the converter makes and the renderers draw from.

mod animation;
mod format;
mod ids;
mod index_image;
#[cfg(feature = "atlas")]
mod ink;
mod mask;
mod packs;
mod row;
mod sheet;
mod transpose;
mod update;
mod usage;
mod validate;

use std::{fmt, sync::Arc};

pub(crate) use animation::Step;
pub use animation::{Animation, Playback};
#[cfg(feature = "convert")]
pub use format::Compression;
pub use ids::{AnimationId, FrameId, PackId, SheetId};
pub(crate) use index_image::{Depth, IndexImage, Meaning, Span};
#[cfg(feature = "atlas")]
pub(crate) use ink::{Ink, MaskInk};
#[cfg(feature = "convert")]
pub(crate) use mask::luma;
pub(crate) use mask::{Mask, Mix, Team};
pub use packs::Packs;
pub(crate) use row::{Link, Row};
pub(crate) use sheet::{Flip, Placement};
pub use sheet::{Frame, Sheet};
pub(crate) use transpose::Transpose;

use crate::{
    Color, Error, Palette, Result,
    palette::{Entry, position},
};

/// Converted art: a palette, index images, frames and animations. Clones share their memory.
#[derive(Clone, PartialEq)]
pub struct Pack {
    pub(crate) catalog: Arc<Catalog>,
    /// The indices of every image, in order. See [`IndexImage`].
    pub(crate) texels: Arc<Vec<u8>>,
}

/// All of a pack but its texels.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Catalog {
    pub id: PackId,
    pub palette: Palette,
    pub sheets: Vec<Sheet>,
    pub images: Vec<IndexImage>,
    /// The images' tables of fixed colours, end to end.
    pub fixed: Vec<Color>,
    /// How many of those are the art's. The rest are the masks', which no scheme changes.
    pub art_colors: usize,
    /// The images' tables of swappable entries, end to end.
    pub row: Vec<Entry>,
}

/// A pack's sizes and counts.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct PackInfo {
    /// Source files.
    pub sheets: usize,
    /// Pictures in those files.
    pub frames: usize,
    /// Index images, masks among them, left after merging duplicate, mirrored and empty frames.
    pub images: usize,
    /// How many of them take 4, 8 and 16 bits a texel.
    pub images_by_depth: [usize; 3],
    /// Fixed colours in the palette texture.
    pub fixed_entries: usize,
    /// Entries in a palette row. A look costs four bytes for each.
    pub row_entries: usize,
    /// What the sheets take as RGBA textures, for one look.
    pub rgba_bytes: u64,
}

impl Pack {
    /// What tells this pack from others in a renderer.
    pub fn id(&self) -> PackId {
        self.catalog.id
    }

    /// The master palette.
    pub fn palette(&self) -> &Palette {
        &self.catalog.palette
    }

    /// The sheets, in manifest order.
    pub fn sheets(&self) -> impl Iterator<Item = (SheetId, &Sheet)> {
        let sheets = self.catalog.sheets.iter().zip(0..).filter(|(sheet, _)| !sheet.frames.is_empty());
        sheets.map(|(sheet, index)| (SheetId::new(self.id(), index), sheet))
    }

    /// The sheet whose path from the manifest is `name`, with `/` between folders.
    pub fn find(&self, name: &str) -> Result<SheetId> {
        Ok(SheetId::new(self.id(), position("sheet", name, &self.catalog.sheets, Sheet::name)? as u32))
    }

    /// The frame of `sheet` called `name`. Atlases and `rects` name their frames.
    pub fn find_frame(&self, sheet: SheetId, name: &str) -> Result<FrameId> {
        Ok(sheet.frame(position("frame", name, &self.sheet(sheet)?.frame_names, String::as_str)? as u32))
    }

    /// The animation of `sheet` called `name`.
    pub fn find_animation(&self, sheet: SheetId, name: &str) -> Result<AnimationId> {
        Ok(AnimationId::new(
            sheet,
            position("animation", name, &self.sheet(sheet)?.animations, Animation::name)? as u32,
        ))
    }

    /// A sheet's name, size, frames and animations.
    pub fn sheet(&self, id: SheetId) -> Result<&Sheet> {
        self.catalog.sheet(id)
    }

    /// A frame's size, pivot and place in its sheet.
    pub fn frame(&self, id: FrameId) -> Result<&Frame> {
        self.catalog.frame(id)
    }

    /// The x, y, width and height of what is left of one of this pack's frames after trimming, or
    /// `None` if it is transparent.
    pub fn art_bounds(&self, frame: &Frame) -> Option<[u32; 4]> {
        let art = frame.art?;
        let size = self.catalog.images.get(art.image as usize)?.size;
        Some([art.offset[0], art.offset[1], size[0], size[1]].map(u32::from))
    }

    /// An animation's name, frames and duration.
    pub fn animation(&self, id: AnimationId) -> Result<&Animation> {
        let sheet = self.sheet(id.sheet)?;
        let animation = sheet.animations.get(id.index as usize);
        animation.ok_or_else(|| Error::Usage(format!("{} has no animation {}", sheet.name, id.index)))
    }

    /// The frame that an animation shows `seconds` after its start.
    /// For another pack's animation it is the first frame of that sheet.
    pub fn frame_at(&self, id: AnimationId, seconds: f64) -> FrameId {
        id.sheet.frame(self.animation(id).map_or(0, |animation| animation.frame_at(seconds)))
    }

    /// Whether the two differ at most in their palettes.
    #[cfg(feature = "convert")]
    pub(crate) fn has_the_art_of(&self, other: &Self) -> bool {
        let (a, b) = (&self.catalog, &other.catalog);
        // The sheets' own ranges are numbered after the palette's, of which one pack may have more.
        let row = |catalog: &Catalog| -> Vec<_> {
            let own_number = |entry: &Entry| catalog.palette.own_place(entry.range);
            let named = |entry: &Entry| {
                (catalog.palette.numbered(entry.range).name.clone(), own_number(entry), Entry { range: 0, ..*entry })
            };
            catalog.row.iter().map(named).collect()
        };
        (&a.sheets, &a.images, &a.fixed, row(a), &self.texels)
            == (&b.sheets, &b.images, &b.fixed, row(b), &other.texels)
    }

    /// Sizes and counts.
    pub fn info(&self) -> PackInfo {
        let (Catalog { images, fixed, .. }, row) = (&*self.catalog, Row::of(self));
        PackInfo {
            sheets: self.sheets().count(),
            frames: self.catalog.frame_count(),
            images: images.len(),
            images_by_depth: Depth::ALL.map(|depth| images.iter().filter(|image| image.depth == depth).count()),
            fixed_entries: fixed.len(),
            row_entries: row.entries.len() + row.cycling.len(),
            rgba_bytes: self.sheets().map(|(_, sheet)| u64::from(sheet.size[0]) * u64::from(sheet.size[1]) * 4).sum(),
        }
    }
}

impl Catalog {
    pub fn sheet(&self, id: SheetId) -> Result<&Sheet> {
        let sheet = self.sheets.get(id.index as usize).filter(|_| id.pack == self.id);
        sheet.ok_or_else(|| Error::Usage(format!("the sheet belongs to another pack. {}", PackId::ADVICE)))
    }

    pub fn frame(&self, id: FrameId) -> Result<&Frame> {
        let Sheet { name, frames, .. } = self.sheet(id.sheet)?;
        let missing = || Error::Usage(format!("{name} has {} frames, so no frame {}", frames.len(), id.index));
        frames.get(id.index as usize).ok_or_else(missing)
    }

    /// The most masks that a frame has.
    pub fn mask_planes(&self) -> usize {
        self.sheets.iter().flat_map(|sheet| &sheet.frames).map(|frame| frame.masks().count()).max().unwrap_or(0)
    }

    pub fn frame_count(&self) -> usize {
        self.sheets.iter().map(|sheet| sheet.frames.len()).sum()
    }
}

impl fmt::Debug for Pack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pack").field(&self.id()).field(&self.info()).finish()
    }
}
