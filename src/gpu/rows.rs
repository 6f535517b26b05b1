//! A pack's palette texture: its fixed colours, a row of range numbers, then a row for each look.

use super::{Gpu, texture::LinearTexture};
use crate::{Color, Look, Scheme, pack::Catalog, palette::Colorist};

/// What the rows are composed from.
pub(super) struct Colors<'a> {
    pub looks: &'a [Look],
    pub scheme: &'a Scheme,
    pub seconds: f64,
}

/// Changes pile up until a draw needs them, so many new looks take one upload.
#[derive(Debug, Default)]
pub(super) struct Rows {
    pub texture: Option<LinearTexture>,
    /// The renderer's number for the range of each entry, as a colour.
    ranges: Vec<Color>,
    changed: Vec<u32>,
    all_changed: bool,
    fixed_changed: bool,
}

impl Rows {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    /// The entries of a texture with rows for so many looks.
    pub fn len(catalog: &Catalog, looks: usize) -> usize {
        catalog.fixed.len() + catalog.row.len() * (looks + 1)
    }

    pub fn new(ranges: impl Iterator<Item = u32>) -> Self {
        Self { ranges: ranges.map(Color::from_bits).collect(), ..Self::default() }
    }

    /// How many rows of looks the device's largest palette texture holds.
    pub fn room(gpu: &Gpu, catalog: &Catalog) -> usize {
        let free = LinearTexture::page_limit(gpu).checked_sub(Self::len(catalog, 0));
        free.map_or(0, |free| free.checked_div(catalog.row.len()).unwrap_or(usize::MAX))
    }

    pub fn change(&mut self, row: u32) {
        // A pack that is not being drawn must not collect changes for ever.
        if self.changed.len() == self.changed.capacity() {
            self.merge_changes();
            self.changed.reserve(self.changed.len());
        }
        self.changed.push(row);
    }

    pub fn change_all(&mut self, fixed_too: bool) {
        self.all_changed = true;
        self.fixed_changed |= fixed_too;
    }

    /// Makes a larger texture if the looks have outgrown this one, and says whether it did.
    pub fn grow(&mut self, gpu: &Gpu, catalog: &Catalog, looks: usize) -> bool {
        if self.texture.as_ref().is_some_and(|texture| texture.capacity() >= Self::len(catalog, looks)) {
            return false;
        }
        let len = Self::len(catalog, looks + looks / 2).min(LinearTexture::page_limit(gpu));
        let texture = LinearTexture::new(gpu, "palswap palette", Self::FORMAT, len);
        texture.write(gpu, 0, catalog.fixed.len(), &self.ranges);
        self.texture = Some(texture);
        self.change_all(true);
        true
    }

    /// Uploads what has changed, and returns how many bytes that was.
    pub fn upload(&mut self, gpu: &Gpu, catalog: &Catalog, colors: &Colors<'_>) -> usize {
        if std::mem::take(&mut self.all_changed) {
            self.changed.clear();
            self.changed.extend(0..colors.looks.len() as u32);
        }
        self.merge_changes();
        let Some(texture) = &self.texture else { return 0 };
        let mut entries = Vec::new();
        let mut uploaded = 0;
        if std::mem::take(&mut self.fixed_changed) {
            entries.extend(catalog.fixed.iter().map(|&color| colors.scheme.fixed_color(color)));
            texture.write(gpu, 0, 0, &entries);
            uploaded += entries.len();
        }
        let mut colorist = Colorist::new(&catalog.palette, colors.scheme, colors.seconds);
        for run in self.changed.chunk_by(|row, next| row + 1 == *next) {
            entries.clear();
            run.iter().for_each(|&row| colorist.extend(&mut entries, &catalog.row, &colors.looks[row as usize]));
            texture.write(gpu, 0, Self::len(catalog, run[0] as usize), &entries);
            uploaded += entries.len();
        }
        self.changed.clear();
        uploaded * size_of::<Color>()
    }

    fn merge_changes(&mut self) {
        self.changed.sort_unstable();
        self.changed.dedup();
    }
}
