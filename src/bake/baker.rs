use super::pixel::FramePainter;
use crate::{
    Appearance, Color, Error, Frame, FrameId, Image, Pack, PackId, Packs, Result, SheetId,
    pack::{Depth, IndexImage, Transpose},
};

/// Turns a pack's frames and sheets into RGBA images in one look, with no GPU.
///
/// ```
/// use palswap::{Baker, Choice, Pack};
/// # let bytes = include_bytes!("../../examples/assets/art.pack");
///
/// let pack = Pack::from_bytes(bytes)?;
/// let baker = Baker::new(&pack, Choice::ramp("faction", "red"))?;
/// let avatar = baker.frame(pack.find("knight.png")?.frame(0))?;
/// assert_eq!((avatar.width(), avatar.height()), (32, 32));
/// # Ok::<(), palswap::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Baker<'a> {
    pub(super) pack: &'a Pack,
    pub(super) appearance: Appearance,
    /// Before the tint.
    pub(super) row: Vec<Color>,
}

impl<'a> Baker<'a> {
    /// Takes a [`Look`](crate::Look), or an [`Appearance`] for a scheme, tint or time as well.
    ///
    /// Where the pack lacks a range or ramp it shows its own colours, as on the GPU. A name that is within
    /// a slip of the keyboard of one that it has is an error. [`Packs::baker`] needs no such guess.
    pub fn new(pack: &'a Pack, appearance: impl Into<Appearance>) -> Result<Self> {
        let appearance = appearance.into();
        appearance.check_spelling(pack.palette()).map(|()| Self::unchecked(pack, appearance))
    }

    fn unchecked(pack: &'a Pack, appearance: Appearance) -> Self {
        Self { pack, row: appearance.untinted_row(pack.palette(), &pack.catalog.row), appearance }
    }

    /// One frame, at its untrimmed size.
    pub fn frame(&self, id: FrameId) -> Result<Image> {
        let frame = Frame { position: [0, 0], ..*self.pack.frame(id)? };
        self.image(&[frame], frame.size())
    }

    /// A whole sheet, at its source size and layout.
    pub fn sheet(&self, id: SheetId) -> Result<Image> {
        let sheet = self.pack.sheet(id)?;
        self.image(&sheet.frames, sheet.size)
    }

    /// [`Baker::sheet`] into the caller's buffer, which must hold exactly the sheet's RGBA bytes.
    pub fn sheet_into(&self, id: SheetId, rgba: &mut [u8]) -> Result<()> {
        let sheet = self.pack.sheet(id)?;
        let [width, height] = sheet.size.map(|side| side as usize);
        if rgba.len() != width * height * 4 {
            return Err(Error::Usage(format!("{} needs {} bytes, not {}", sheet.name, width * height * 4, rgba.len())));
        }
        rgba.fill(0);
        self.paint(&sheet.frames, bytemuck::cast_slice_mut(rgba), width);
        Ok(())
    }

    fn image(&self, frames: &[Frame], [width, height]: [u32; 2]) -> Result<Image> {
        let mut image = Image::try_new(width, height)?;
        self.paint(frames, image.pixels_mut(), width as usize);
        Ok(image)
    }

    fn paint(&self, frames: &[Frame], pixels: &mut [Color], stride: usize) {
        let (mut narrow, mut wide) = ([Color::CLEAR; 256], Vec::new());
        for (frame, art) in frames.iter().filter_map(|frame| Some((frame, frame.art?))) {
            let image = &self.pack.catalog.images[art.image as usize];
            let [x, y] = frame.corner_of(art);
            let (texels, from_corner) = (image.texels(self.pack), &mut pixels[y * stride + x..]);
            let transpose = Transpose { size: image.size.map(usize::from), flip: art.flip, stride };
            if image.depth == Depth::Sixteen {
                wide.resize(image.depth.capacity(), Color::CLEAR);
                self.fill_table(image, &mut wide);
                transpose.run(texels.as_chunks().0, from_corner, |index| wide[usize::from(u16::from_le_bytes(index))]);
            } else {
                self.fill_table(image, &mut narrow);
                transpose.run(texels, from_corner, |index| narrow[usize::from(index)]);
            }
            for mask in frame.masks() {
                let (painter, [left, top]) = (FramePainter::new(self, frame), frame.position.map(|at| at as usize));
                for at @ [x, y] in mask.placement.pixels(self.pack).filter(|&at| mask.at(self.pack, at).a > 0) {
                    pixels[(top + y) * stride + left + x] = painter.pixel(at, None);
                }
            }
        }
    }

    /// Sets the colour of each index that the image can hold.
    fn fill_table(&self, image: &IndexImage, table: &mut [Color]) {
        let fixed = &self.pack.catalog.fixed[image.fixed.range()];
        table[..fixed.len()].copy_from_slice(fixed);
        if !self.appearance.keeps_fixed() {
            table[..fixed.len()].iter_mut().for_each(|color| *color = self.appearance.fixed_color(*color));
        }
        let from_the_top = table[..image.depth.capacity()].iter_mut().rev();
        let places = image.swappable.range();
        if self.appearance.keeps_fixed() {
            from_the_top.zip(&self.row[places]).for_each(|(slot, &color)| *slot = color);
        } else {
            let range = |place: usize| self.pack.palette().numbered(self.pack.catalog.row[place].range);
            from_the_top
                .zip(places)
                .for_each(|(slot, place)| *slot = self.appearance.shade_color(self.row[place], range(place)));
        }
    }
}

impl Packs {
    /// A baker for one of the packs. Like a renderer, it fails if none of them has a range or ramp that is named.
    pub fn baker(&self, pack: PackId, appearance: impl Into<Appearance>) -> Result<Baker<'_>> {
        let appearance = appearance.into();
        appearance.check(self.palettes())?;
        Ok(Baker::unchecked(self.get(pack)?, appearance))
    }
}
