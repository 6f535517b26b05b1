use foldhash::HashSet;

use super::{
    indexing::{self, StrayReport},
    manifest::ImageRange,
    warning::{self, Concern, Warning},
};
use crate::Pack;

/// A pack, and what the converter noticed while making it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conversion {
    /// The converted art.
    pub pack: Pack,
    /// The sheets with colours so near a shade that they were probably meant to be it.
    pub near_shades: Vec<StrayReport>,
    /// All else that is probably a mistake.
    pub warnings: Vec<Warning>,
}

impl Conversion {
    /// A few lines that sum up `near_shades` and `warnings`, if there are any.
    pub fn warning(&self) -> Option<String> {
        let lines: Vec<_> =
            indexing::warning(&self.near_shades).into_iter().chain(warning::summary(&self.warnings)).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// An image of ramps that is read the wrong way round has a source ramp that the art lacks.
    pub(super) fn warn_of_unused_shades(&mut self, images: &[ImageRange]) {
        if images.is_empty() {
            return;
        }
        let (catalog, ranges) = (&self.pack.catalog, self.pack.palette().ranges());
        let used: HashSet<_> = catalog.row.iter().map(|entry| (entry.range, entry.shade)).collect();
        let shades =
            used.iter().map(|&(range, shade)| catalog.palette.numbered(range).source().colors[usize::from(shade)]);
        let colors: HashSet<_> = catalog.fixed.iter().map(|color| color.opaque()).chain(shades).collect();
        for ImageRange { range, file, first_column } in images {
            let Ok(number) = self.pack.palette().range_number(range) else { continue };
            let count =
                (0..ranges[number].shades() as u16).filter(|&shade| !used.contains(&(number as u16, shade))).count();
            let column_fits = first_column.len() > 1 && first_column.iter().all(|color| colors.contains(color));
            if count > 0 {
                let concern = Concern::UnusedShades { range: range.clone(), count, column_fits };
                self.warnings.push(Warning { file: file.display().to_string(), concern });
            }
        }
    }
}
