//! The formats that the `image` crate decodes: GIF, WebP, BMP, TGA, QOI and JPEG.

use std::{io::Cursor, path::Path};

use image::{AnimationDecoder, DynamicImage, ImageDecoder, ImageFormat, codecs};

use super::{Art, Mode, art::rgba_bytes, bytes::Bytes, check_size, has_extension, memory::room_for, tags};
use crate::{Error, Image, Result};

pub(super) fn read(path: &Path, bytes: &[u8], mode: Mode) -> Result<Art> {
    // TGA alone has no signature.
    let format = if has_extension(path, "tga") { Ok(ImageFormat::Tga) } else { image::guess_format(bytes) };
    let format = format.ok().filter(ImageFormat::reading_enabled).ok_or_else(|| {
        Error::input("this is not art that palswap reads: PNG, Aseprite, a JSON sheet, GIF, WebP, BMP, TGA or QOI")
    })?;
    let lossy = match format {
        ImageFormat::Jpeg => Some("JPEG"),
        ImageFormat::WebP => has_lossy_chunk(bytes.get(12..).unwrap_or_default()).then_some("this WebP"),
        _ => None,
    };
    if let Some(format) = lossy.filter(|_| mode != Mode::Lossy) {
        return Err(Error::Input(format!(
            "{format} is lossy, so its colours no longer match the palette exactly. Use the original art, or \
             bring this file onto the palette with `palswap snap`"
        )));
    }

    let mut reader = image::ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let mut decoder = reader.into_decoder().map_err(Error::input)?;
    let size = <[u32; 2]>::from(decoder.dimensions());
    check_size(size)?;
    let has_profile = decoder.icc_profile().is_ok_and(|profile| profile.is_some());
    let webp = || codecs::webp::WebPDecoder::new(Cursor::new(bytes));
    let art = match format {
        ImageFormat::Gif => animated(
            size,
            || Ok(codecs::gif::GifDecoder::new(Cursor::new(bytes))?.into_frames()),
            gif_frames(bytes, size)?,
        )?,
        ImageFormat::WebP if webp().is_ok_and(|webp| webp.has_animation()) => {
            let frames = chunks(&bytes[12..]).filter(|(kind, _)| kind == b"ANMF").count();
            animated(size, || Ok(webp()?.into_frames()), frames)?
        }
        _ => {
            let _room = room_for(3 * rgba_bytes(size))?;
            let orientation = decoder.orientation();
            let mut picture = DynamicImage::from_decoder(decoder).map_err(Error::input)?;
            picture.apply_orientation(orientation.unwrap_or(image::metadata::Orientation::NoTransforms));
            Image::from_bytes(picture.width(), picture.height(), picture.into_rgba8().into_raw())?.into()
        }
    };
    Ok(Art { has_profile, ..art })
}

/// The frames are counted beforehand, so that too many are refused before any is decoded.
fn animated<'a>(
    size: [u32; 2],
    open: impl FnOnce() -> image::ImageResult<image::Frames<'a>>,
    count: usize,
) -> Result<Art> {
    // The decoders keep a canvas, a frame and a copy.
    let (mut art, _room) = Art::strip((0..count).map(|_| size), 3 * rgba_bytes(size))?;
    let mut micros = Vec::new();
    for frame in open().map_err(Error::input)?.take(count) {
        let frame = frame.map_err(Error::input)?;
        let delay = tags::micros(std::time::Duration::from(frame.delay()).as_secs_f64());
        art.set_frame(micros.len(), &Image::from_bytes(size[0], size[1], frame.into_buffer().into_raw())?);
        micros.push(delay);
    }
    if micros.len() < count {
        return Err(Error::input("the file is cut short or damaged"));
    }
    art.animations = tags::animations(Vec::new(), &micros, 0)?;
    Ok(art)
}

fn gif_frames(bytes: &[u8], size: [u32; 2]) -> Result<usize> {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let mut decoder = options.read_info(bytes).map_err(Error::input)?;
    let mut count = 0;
    while let Some(frame) = decoder.read_next_frame().map_err(Error::input)? {
        if u32::from(frame.width) > size[0] || u32::from(frame.height) > size[1] {
            return Err(Error::Input(format!("the GIF is damaged: frame {count} is larger than the picture")));
        }
        count += 1;
    }
    Ok(count)
}

fn has_lossy_chunk(bytes: &[u8]) -> bool {
    let is_lossy = |(kind, _): ([u8; 4], &[u8])| kind == *b"VP8 ";
    chunks(bytes).any(|chunk| {
        is_lossy(chunk) || (chunk.0 == *b"ANMF" && chunks(chunk.1.get(16..).unwrap_or_default()).any(is_lossy))
    })
}

/// The kind and data of each chunk of a RIFF list.
pub(super) fn chunks(bytes: &[u8]) -> impl Iterator<Item = ([u8; 4], &[u8])> {
    let mut bytes = Bytes(bytes);
    std::iter::from_fn(move || {
        let (kind, len) = (bytes.array().ok()?, bytes.u32().ok()? as usize);
        let data = bytes.take(len).ok()?;
        _ = bytes.skip(len % 2);
        Some((kind, data))
    })
}
