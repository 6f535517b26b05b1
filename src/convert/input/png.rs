//! PNG and APNG. Palettes are expanded and frames composed here, because the libraries hide a bad
//! index, and move translucent colours when they blend.

use std::{array::from_fn, io::Cursor};

use png::{BitDepth, BlendOp, ColorType, DisposeOp, Transformations};

use super::{
    art::{Art, Mode, check_size, rgba_bytes},
    compose::{Dispose, Patch, compose},
};
use crate::{
    Color, Error, Image, Result,
    convert::{budget::Room, fault::Fault, warning::Concern},
    memory,
};

type Reader = png::Reader<Cursor<Vec<u8>>>;

/// The rows of a still picture that are yet to be decoded.
pub(super) struct Rows {
    reader: Reader,
    table: Table,
    top: u32,
    /// The samples of a band of indexed art, whose memory the next band takes.
    indices: Vec<u8>,
}

/// What the indices of indexed art become.
struct Table {
    /// For each index. Past the end of the palette they are black.
    pixels: [Color; 256],
    colors: usize,
    /// The first pixel that was past it.
    past_palette: Option<Concern>,
}

/// With `band`, a picture that is a whole number of bands high may come back as only its first,
/// with the rows that follow.
pub(super) fn read(
    bytes: Vec<u8>,
    mode: Mode,
    band: Option<u32>,
    room: &Room<'_>,
) -> Result<(Art, Option<Rows>), Fault> {
    let mut options = png::DecodeOptions::default();
    // Skipping a damaged tRNS chunk would make the art opaque.
    options.set_skip_ancillary_crc_failures(false);
    options.set_ignore_text_chunk(true);
    let mut decoder = png::Decoder::new_with_options(Cursor::new(bytes), options);
    let header = decoder.read_header_info().map_err(damaged)?;
    let (size, indexed) = ([header.width, header.height], header.color_type == ColorType::Indexed);
    check_size(size)?;
    decoder.set_transformations(if indexed { Transformations::IDENTITY } else { Transformations::ALPHA });
    let mut reader = decoder.read_info().map_err(damaged)?;

    let info = reader.info();
    let has_profile = info.icc_profile.is_some() || (info.gama_chunk.is_some() && info.srgb.is_none());
    let palette = if indexed { palette(info)? } else { Vec::new() };
    let slots = (indexed && mode == Mode::Slots).then(|| palette.clone());
    let pixel = |slot: usize| {
        let color = palette.get(slot).copied().unwrap_or(Color::BLACK);
        if slots.is_some() { Color::rgba(slot as u8, 0, 0, color.a) } else { color }
    };
    let mut table = Table { pixels: from_fn(pixel), colors: palette.len(), past_palette: None };
    let band = band.filter(|&band| !info.interlaced && band < size[1] && size[1].checked_rem(band) == Some(0));
    let animation = info.animation_control.filter(|control| control.num_frames > 0);
    if let (None, Some(band)) = (animation, band) {
        room.take(working_bytes(&reader, band))?;
        let mut rows = Rows { reader, table, top: 0, indices: Vec::new() };
        let art = rows.next(band, Vec::new())?.into();
        return Ok((Art { slots, has_profile, concerns: rows.concerns(), ..art }, Some(rows)));
    }
    room.take(working_bytes(&reader, size[1]))?;
    let art = match animation {
        Some(control) => {
            let art = Art::strip((0..control.num_frames).map(|_| size), room)?;
            animated(&mut reader, &mut table, art, control.num_plays, mode)?
        }
        None => picture(&mut reader, &mut table)?.into(),
    };
    Ok((Art { slots, has_profile, concerns: Vec::from_iter(table.past_palette), ..art }, None))
}

pub(super) fn is_indexed(bytes: &[u8]) -> bool {
    png::Decoder::new(Cursor::new(bytes)).read_header_info().is_ok_and(|info| info.color_type == ColorType::Indexed)
}

impl Rows {
    pub fn full_height(&self) -> u32 {
        self.reader.info().height
    }

    /// About the rows so far.
    pub fn concerns(&self) -> Vec<Concern> {
        Vec::from_iter(self.table.past_palette.clone())
    }

    /// The next `height` rows, in the memory of `spare`.
    pub fn next(&mut self, height: u32, mut spare: Vec<u8>) -> Result<Image> {
        let (width, (color_type, bit_depth)) = (self.reader.info().width, self.reader.output_color_type());
        let line_size = self.reader.output_line_size(width).unwrap_or_default();
        let is_indexed = color_type == ColorType::Indexed;
        let samples = if is_indexed { &mut self.indices } else { &mut spare };
        resize(samples, line_size * height as usize)?;
        for line in samples.chunks_mut(line_size) {
            self.reader.read_row(line).map_err(damaged)?;
        }
        self.top += height;
        if self.top == self.full_height() {
            // Reading past the last row checks the last checksum.
            self.reader.next_row().map_err(damaged)?;
        }
        let output = png::OutputInfo { width, height, color_type, bit_depth, line_size };
        if is_indexed {
            expand(&self.indices, &output, &mut self.table, self.top - height, spare)
        } else {
            to_rgba(spare, &output)
        }
    }
}

/// What it then holds is to be overwritten.
fn resize(buffer: &mut Vec<u8>, len: usize) -> Result<()> {
    if buffer.capacity() < len {
        *buffer = memory::zeroed(len)?;
    }
    buffer.resize(len, 0);
    Ok(())
}

/// What decoding so many rows takes: their samples, and RGBA too unless it can be made in place.
fn working_bytes(reader: &Reader, height: u32) -> usize {
    let width = reader.info().width;
    let rgba = if reader.output_color_type().0 == ColorType::Rgba { 0 } else { rgba_bytes([width, height]) };
    reader.output_line_size(width).unwrap_or_default() * height as usize + rgba
}

fn damaged(cause: png::DecodingError) -> Error {
    Error::Input(format!("the PNG is damaged: {cause}"))
}

fn palette(info: &png::Info<'_>) -> Result<Vec<Color>> {
    let bytes = info.palette.as_deref().unwrap_or_default();
    let (colors @ [_, ..], []) = bytes.as_chunks() else {
        return Err(Error::Input(format!(
            "the PNG is damaged: its palette of {} bytes is not a list of RGB colours",
            bytes.len()
        )));
    };
    let alphas = info.trns.as_deref().unwrap_or_default().iter().chain(std::iter::repeat(&255));
    Ok(colors.iter().zip(alphas).map(|(&[r, g, b], &a)| Color::rgba(r, g, b, a)).collect())
}

/// The next picture in the file.
fn picture(reader: &mut Reader, table: &mut Table) -> Result<Image> {
    let mut samples = memory::zeroed(reader.output_buffer_size().unwrap_or_default())?;
    let output = reader.next_frame(&mut samples).map_err(damaged)?;
    samples.truncate(output.buffer_size());
    match output.color_type {
        ColorType::Indexed => expand(&samples, &output, table, 0, Vec::new()),
        _ => to_rgba(samples, &output),
    }
}

fn to_rgba(mut samples: Vec<u8>, output: &png::OutputInfo) -> Result<Image> {
    if output.bit_depth == BitDepth::Sixteen {
        for i in 0..samples.len() / 2 {
            samples[i] = ((u32::from(u16::from_be_bytes([samples[i * 2], samples[i * 2 + 1]])) + 128) / 257) as u8;
        }
        samples.truncate(samples.len() / 2);
    }
    if output.color_type == ColorType::GrayscaleAlpha {
        samples = samples.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect();
    }
    Image::from_bytes(output.width, output.height, samples)
}

/// Looks up indexed `samples` into the memory of `spare`. They start at row `top` of the file.
fn expand(samples: &[u8], output: &png::OutputInfo, table: &mut Table, top: u32, mut spare: Vec<u8>) -> Result<Image> {
    resize(&mut spare, rgba_bytes([output.width, output.height]))?;
    let mut image = Image::from_bytes(output.width, output.height, spare)?;
    let rows = samples.chunks(output.line_size).zip(image.pixels_mut().chunks_mut(output.width as usize)).zip(top..);
    match output.bit_depth {
        BitDepth::One => expand_rows::<8>(rows, table),
        BitDepth::Two => expand_rows::<4>(rows, table),
        BitDepth::Four => expand_rows::<2>(rows, table),
        BitDepth::Eight | BitDepth::Sixteen => expand_rows::<1>(rows, table),
    }
    Ok(image)
}

/// Each byte is looked up whole, as its `N` pixels.
fn expand_rows<'a, const N: usize>(rows: impl Iterator<Item = ((&'a [u8], &'a mut [Color]), u32)>, table: &mut Table) {
    let index = |byte: u8, place: usize| byte << (place * 8 / N) >> (8 - 8 / N);
    let color = |byte, place| table.pixels[usize::from(index(byte as u8, place))];
    let colors: [[Color; N]; 256] = from_fn(|byte| from_fn(|place| color(byte, place)));
    let is_past = |index: u8| usize::from(index) >= table.colors;
    for ((bytes, row), y) in rows {
        // The quick test also sees the bits after the row's end, which may hold anything.
        if table.past_palette.is_none()
            && (0..N).any(|place| is_past(bytes.iter().fold(0, |highest, &byte| index(byte, place).max(highest))))
            && let Some((x, index)) =
                (0..row.len()).map(|x| (x, index(bytes[x / N], x % N))).find(|&(_, index)| is_past(index))
        {
            table.past_palette = Some(Concern::PastPalette { pixel: [x as u32, y], index, colors: table.colors });
        }
        let (whole, rest) = row.as_chunks_mut::<N>();
        whole.iter_mut().zip(bytes).for_each(|(pixels, &byte)| *pixels = colors[usize::from(byte)]);
        if let Some(&last) = bytes.get(whole.len()) {
            rest.copy_from_slice(&colors[usize::from(last)][..rest.len()]);
        }
    }
}

fn animated(reader: &mut Reader, table: &mut Table, art: Art, plays: u32, mode: Mode) -> Result<Art> {
    if reader.info().frame_control.is_none() {
        // The still picture for viewers that cannot animate is not one of the frames.
        picture(reader, table)?;
    }
    let patch = |_| {
        let picture = picture(reader, table)?;
        let frame =
            reader.info().frame_control.ok_or_else(|| Error::input("the APNG is damaged: a frame has no header"))?;
        let per_second = if frame.delay_den == 0 { 100 } else { frame.delay_den };
        Ok(Patch {
            picture,
            position: [frame.x_offset, frame.y_offset],
            blends: frame.blend_op == BlendOp::Over,
            dispose: match frame.dispose_op {
                DisposeOp::None => Dispose::Keep,
                DisposeOp::Background => Dispose::Clear,
                DisposeOp::Previous => Dispose::Restore,
            },
            seconds: f64::from(frame.delay_num) / f64::from(per_second),
        })
    };
    compose(art, plays, patch, |below, above| mode.layer(below, above, |below, above| above.over(below)))
}
