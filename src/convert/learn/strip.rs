//! Copies that are the rows or columns of one sheet.

use crate::{
    Image,
    convert::{fault::Fault, grid::WIDEST_GAP, input::Art},
};

/// One of the equal parts of a picture.
#[derive(Clone, Copy, Debug)]
pub struct Strip {
    /// 0 for a column, and 1 for a row.
    pub axis: usize,
    pub number: u32,
    pub count: u32,
}

impl Strip {
    /// The part, and where it starts in the whole.
    pub fn cut(self, art: &Art) -> Result<(Art, [u32; 2]), Fault> {
        if art.cells.len() > 1 {
            return Err(Fault::input(
                "it is animated, and only a still picture can hold its copies in rows or columns",
            ));
        }
        let (image, mut size) = (&art.image, [art.image.width(), art.image.height()]);
        let length = size[self.axis];
        let is_clear = |at: u32| {
            (0..size[1 - self.axis]).all(|along| image[if self.axis == 0 { (at, along) } else { (along, at) }].a == 0)
        };
        let fits = |&gap: &u32| {
            let pitch = (length + gap) / self.count;
            (length + gap).is_multiple_of(self.count)
                && pitch > gap
                && (1..self.count).flat_map(|next| next * pitch - gap..next * pitch).all(is_clear)
        };
        let Some(gap) = (0..=WIDEST_GAP).find(fits) else {
            return Err(Fault::input(format_args!(
                "its {length} pixels are not {} equal {}; name each in turn, with - for one that is no copy",
                self.count,
                ["columns", "rows"][self.axis]
            )));
        };
        let (pitch, mut start) = ((length + gap) / self.count, [0; 2]);
        (start[self.axis], size[self.axis]) = (self.number * pitch, pitch - gap);
        Ok((Image::from_fn(size[0], size[1], |x, y| image[(start[0] + x, start[1] + y)]).into(), start))
    }
}
