//! PNG and APNG. Palettes are expanded and frames composed here, because the libraries turn a bad
//! index black, and move translucent colours when they blend.

use std::{array::from_fn, io::Cursor};

use png::{BitDepth, BlendOp, ColorType, DisposeOp, Transformations};

use super::{Art, Mode, art::rgba_bytes, check_size, memory::room_for, tags};
use crate::{Color, Error, Image, Result};

type Reader = png::Reader<Cursor<Vec<u8>>>;

/// The rows of a still picture that are yet to be decoded.
pub(super) struct Rows {
    reader: Reader,
    table: Vec<Color>,
    top: u32,
    /// The samples of a band of indexed art, whose memory the next band takes.
    indices: Vec<u8>,
}

/// With `band`, a picture that is a whole number of bands high may come back as only its first,
/// with the rows that follow.
pub(super) fn read(bytes: Vec<u8>, mode: Mode, band: Option<u32>) -> Result<(Art, Option<Rows>)> {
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
    let table = match slots {
        Some(_) => palette.iter().zip(0..=255).map(|(color, slot)| Color::rgba(slot, 0, 0, color.a)).collect(),
        None => palette,
    };
    let band = band.filter(|&band| !info.interlaced && band < size[1] && size[1].checked_rem(band) == Some(0));
    let (art, rows) = match (info.animation_control, band) {
        (Some(control), _) if control.num_frames > 0 => (animated(&mut reader, size, &table, control, mode)?, None),
        (_, Some(band)) => {
            let _room = room_for(working_bytes(&reader, band))?;
            let mut rows = Rows { reader, table, top: 0, indices: Vec::new() };
            (rows.next(band, Vec::new())?.into(), Some(rows))
        }
        _ => {
            let _room = room_for(working_bytes(&reader, size[1]))?;
            (picture(&mut reader, &table)?.into(), None)
        }
    };
    Ok((Art { slots, has_profile, ..art }, rows))
}

impl Rows {
    pub fn full_height(&self) -> u32 {
        self.reader.info().height
    }

    /// The next `height` rows, in the memory of `spare`.
    pub fn next(&mut self, height: u32, mut spare: Vec<u8>) -> Result<Image> {
        let (width, (color_type, bit_depth)) = (self.reader.info().width, self.reader.output_color_type());
        let line_size = self.reader.output_line_size(width).unwrap_or_default();
        let is_indexed = color_type == ColorType::Indexed;
        let samples = if is_indexed { &mut self.indices } else { &mut spare };
        samples.resize(line_size * height as usize, 0);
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
            expand(&self.indices, &output, &self.table, self.top - height, spare)
        } else {
            to_rgba(spare, &output)
        }
    }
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

/// The next picture in the file. `table` has the colours of indexed art.
fn picture(reader: &mut Reader, table: &[Color]) -> Result<Image> {
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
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
fn expand(samples: &[u8], output: &png::OutputInfo, table: &[Color], top: u32, mut spare: Vec<u8>) -> Result<Image> {
    spare.resize(rgba_bytes([output.width, output.height]), 0);
    let mut image = Image::from_bytes(output.width, output.height, spare)?;
    let rows = samples.chunks(output.line_size).zip(image.pixels_mut().chunks_mut(output.width as usize)).zip(top..);
    match output.bit_depth {
        BitDepth::One => expand_rows::<8>(rows, table),
        BitDepth::Two => expand_rows::<4>(rows, table),
        BitDepth::Four => expand_rows::<2>(rows, table),
        BitDepth::Eight | BitDepth::Sixteen => expand_rows::<1>(rows, table),
    }?;
    Ok(image)
}

/// Each byte is looked up whole, as its `N` pixels.
fn expand_rows<'a, const N: usize>(
    rows: impl Iterator<Item = ((&'a [u8], &'a mut [Color]), u32)>,
    table: &[Color],
) -> Result<()> {
    let index = |byte: u8, place: usize| byte << (place * 8 / N) >> (8 - 8 / N);
    let color = |byte, place| table.get(usize::from(index(byte as u8, place))).copied().unwrap_or_default();
    let colors: [[Color; N]; 256] = from_fn(|byte| from_fn(|place| color(byte, place)));
    let is_past = |index: u8| usize::from(index) >= table.len();
    for ((bytes, row), y) in rows {
        // The quick test also sees the bits after the row's end, which may hold anything.
        if (0..N).any(|place| is_past(bytes.iter().fold(0, |highest, &byte| index(byte, place).max(highest))))
            && let Some((x, index)) =
                (0..row.len()).map(|x| (x, index(bytes[x / N], x % N))).find(|&(_, index)| is_past(index))
        {
            let colors = table.len();
            return Err(Error::Input(format!(
                "the PNG is damaged: the pixel at {x},{y} has index {index}, past its palette of {colors}"
            )));
        }
        let (whole, rest) = row.as_chunks_mut::<N>();
        whole.iter_mut().zip(bytes).for_each(|(pixels, &byte)| *pixels = colors[usize::from(byte)]);
        if let Some(&last) = bytes.get(whole.len()) {
            rest.copy_from_slice(&colors[usize::from(last)][..rest.len()]);
        }
    }
    Ok(())
}

fn animated(
    reader: &mut Reader,
    size: [u32; 2],
    table: &[Color],
    control: png::AnimationControl,
    mode: Mode,
) -> Result<Art> {
    let (mut art, _room) = Art::strip((0..control.num_frames).map(|_| size), working_bytes(reader, size[1]))?;
    if reader.info().frame_control.is_none() {
        // The still picture for viewers that cannot animate is not one of the frames.
        picture(reader, table)?;
    }
    let mut micros = Vec::new();
    // Each frame is composed in its own cell, over what the one before it leaves.
    for number in 0..art.cells.len() as u32 {
        let picture = picture(reader, table)?;
        let frame =
            reader.info().frame_control.ok_or_else(|| Error::input("the APNG is damaged: a frame has no header"))?;
        let is_last = number + 1 == control.num_frames;
        for (x, y) in (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (x, y))) {
            let here = (number * size[0] + x, y);
            let mut left = art.image[here];
            let inside = (x.wrapping_sub(frame.x_offset), y.wrapping_sub(frame.y_offset));
            if inside.0 < picture.width() && inside.1 < picture.height() {
                art.image[here] = match frame.blend_op {
                    BlendOp::Source => picture[inside],
                    BlendOp::Over => mode.layer(left, picture[inside], |below, above| above.over(below))?,
                };
                left = match frame.dispose_op {
                    DisposeOp::None => art.image[here],
                    DisposeOp::Background => Color::CLEAR,
                    DisposeOp::Previous => left,
                };
            }
            if !is_last {
                art.image[(here.0 + size[0], y)] = left;
            }
        }
        let per_second = if frame.delay_den == 0 { 100 } else { frame.delay_den };
        micros.push(tags::micros(f64::from(frame.delay_num) / f64::from(per_second)));
    }
    art.animations = tags::animations(Vec::new(), &micros, u32::from(control.num_plays == 1))?;
    Ok(art)
}
