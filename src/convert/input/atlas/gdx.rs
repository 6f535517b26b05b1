//! libGDX's `.atlas`, in its old layout (`xy`, `size`, `orig`, `offset`) and its new (`bounds`, `offsets`).
//!
//! As in its packer: a rotated frame is turned anticlockwise, its size is that of the upright picture, and its
//! offset is from the bottom left corner.

use super::schema::{Frame, Page, Rect, Sheet, Size, Trim};
use crate::{Error, Result, limits};

/// A page or a region: a line with its name, and then lines of `key: values`.
struct Block<'a> {
    name: &'a str,
    line: usize,
    is_page: bool,
    fields: Vec<(&'a str, &'a str)>,
}

pub fn parse(text: &str) -> Result<Sheet> {
    let mut sheet = Sheet::default();
    for block in blocks(text)? {
        let about = |error: Error| error.about(format_args!("line {}, `{:.60}`", block.line, block.name));
        if block.is_page {
            sheet.pages.push(block.page().map_err(about)?);
        } else {
            sheet.frames.push(Frame { page: sheet.pages.len() - 1, ..block.frame().map_err(about)? });
        }
    }
    Ok(sheet)
}

/// A page comes first, or after an empty line. Fields before the first page are a header that means nothing here.
fn blocks(text: &str) -> Result<Vec<Block<'_>>> {
    let (mut blocks, mut is_page) = (Vec::<Block<'_>>::new(), true);
    for (line, content) in (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim)) {
        match content.split_once(':') {
            Some((key, values)) => {
                blocks.last_mut().into_iter().for_each(|block| block.fields.push((key.trim(), values.trim())))
            }
            None if content.is_empty() => is_page = true,
            None => {
                blocks.push(Block { name: content, line, is_page: std::mem::take(&mut is_page), fields: Vec::new() })
            }
        }
        limits::check(blocks.len(), limits::FRAMES, "frames in a pack")?;
    }
    Ok(blocks)
}

impl Block<'_> {
    fn field(&self, key: &str) -> Option<&str> {
        self.fields.iter().rfind(|(own, _)| *own == key).map(|&(_, values)| values)
    }

    fn numbers<const N: usize>(&self, key: &str) -> Result<Option<[i32; N]>> {
        let parse = |values: &str| {
            let numbers: Option<Vec<i32>> = values
                .split(',')
                .map(|value| value.trim().parse().ok().filter(|number: &i32| number.unsigned_abs() < 1 << 30))
                .collect();
            numbers?.try_into().ok()
        };
        let wrong = || Error::Input(format!("`{key}` must be whole numbers, {N} of them"));
        self.field(key).map(|values| parse(values).ok_or_else(wrong)).transpose()
    }

    fn page(&self) -> Result<Page> {
        if self.field("pma") == Some("true") {
            return Err(Error::input(
                "its alpha is premultiplied, which changes the colours; pack it again without that",
            ));
        }
        let size = self.numbers("size")?.filter(|size| size.iter().all(|&side| side > 0));
        Ok(Page { image: self.name.into(), size: size.map(|size| size.map(i32::unsigned_abs)), listed_in: None })
    }

    fn frame(&self) -> Result<Frame> {
        let old_bounds = self.numbers("xy")?.zip(self.numbers("size")?).map(|([x, y], [w, h])| [x, y, w, h]);
        let bounds = self.numbers("bounds")?.or(old_bounds).filter(|bounds| bounds.iter().all(|&at| at >= 0));
        let [x, y, w, h] =
            bounds.ok_or_else(|| Error::input("a region needs `bounds`, or `xy` and `size`, from 0 up"))?;
        let ([left, bottom], [width, height]) =
            (self.numbers("offset")?.unwrap_or([0; 2]), self.numbers("orig")?.unwrap_or([0; 2]));
        let [left, bottom, width, height] = self.numbers("offsets")?.unwrap_or([left, bottom, width, height]);
        let [width, height] = if width > 0 && height > 0 { [width, height] } else { [w, h] };
        let (rotated, is_anticlockwise) = match self.field("rotate") {
            None | Some("false" | "0") => (false, false),
            Some("true" | "90") => (true, true),
            Some("270") => (true, false),
            Some(other) => {
                return Err(Error::Input(format!("`rotate` is `{other:.20}`, and only quarter turns are read")));
            }
        };
        let index = self.numbers("index")?.and_then(|[index]| u64::try_from(index).ok());
        Ok(Frame {
            filename: index.map_or(self.name.into(), |index| format!("{}_{index}", self.name)),
            frame: Rect { x: x as u32, y: y as u32, w: w as u32, h: h as u32 },
            rotated,
            is_anticlockwise,
            sprite_source_size: Trim { x: left, y: (height - h).saturating_sub(bottom), ..Trim::default() },
            source_size: Some(Size { w: width as u32, h: height as u32 }),
            step: index.map(|index| (self.name.into(), index)),
            ..Frame::default()
        })
    }
}
