//! PNG and APNG. Palettes are expanded and frames composed here, because the libraries turn a bad
//! index black, and move translucent colours when they blend.

use std::io::Cursor;

use png::{BitDepth, BlendOp, ColorType, DisposeOp, Transformations};

use super::{Art, Mode, art::rgba_bytes, check_size, memory::room_for, tags};
use crate::{Color, Error, Image, Result};

type Reader = png::Reader<Cursor<Vec<u8>>>;

/// The rows of a still picture that are yet to be decoded.
pub(super) struct Rows {
    reader: Reader,
    table: Vec<Color>,
    top: u32,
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
            let mut rows = Rows { reader, table, top: 0 };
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

    /// The next `height` rows, in the memory of `samples`.
    pub fn next(&mut self, height: u32, mut samples: Vec<u8>) -> Result<Image> {
        let (width, (color_type, bit_depth)) = (self.reader.info().width, self.reader.output_color_type());
        let line_size = self.reader.output_line_size(width).unwrap_or_default();
        samples.resize(line_size * height as usize, 0);
        for line in samples.chunks_mut(line_size) {
            self.reader.read_row(line).map_err(damaged)?;
        }
        self.top += height;
        if self.top == self.full_height() {
            // Reading past the last row checks the last checksum.
            self.reader.next_row().map_err(damaged)?;
        }
        to_image(
            samples,
            &png::OutputInfo { width, height, color_type, bit_depth, line_size },
            &self.table,
            self.top - height,
        )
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
    to_image(samples, &output, table, 0)
}

/// `top` is where the samples start in the file's picture.
fn to_image(mut samples: Vec<u8>, output: &png::OutputInfo, table: &[Color], top: u32) -> Result<Image> {
    if output.color_type == ColorType::Indexed {
        return expand(&samples, output, table, top);
    }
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

fn expand(samples: &[u8], output: &png::OutputInfo, table: &[Color], top: u32) -> Result<Image> {
    let (width, bits) = (output.width as usize, output.bit_depth as usize);
    let colors: [Color; 256] = std::array::from_fn(|index| table.get(index).copied().unwrap_or_default());
    let (mut image, mut unpacked) = (Image::new(output.width, output.height), Vec::new());
    for ((mut indices, row), y) in samples.chunks(output.line_size).zip(image.pixels_mut().chunks_mut(width)).zip(top..)
    {
        if bits < 8 {
            unpacked.clear();
            unpacked.extend((0..width).map(|x| indices[x * bits / 8] << (x * bits % 8) >> (8 - bits)));
            indices = &unpacked;
        }
        let highest = indices.iter().copied().fold(0, u8::max);
        if usize::from(highest) >= table.len() {
            let x = indices.iter().position(|&index| index == highest).unwrap_or_default();
            let colors = table.len();
            return Err(Error::Input(format!(
                "the PNG is damaged: the pixel at {x},{y} has index {highest}, past its palette of {colors}"
            )));
        }
        row.iter_mut().zip(indices).for_each(|(pixel, &index)| *pixel = colors[usize::from(index)]);
    }
    Ok(image)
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
