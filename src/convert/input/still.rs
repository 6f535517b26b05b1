//! The still pictures that the `image` crate decodes: WebP, BMP, TGA, QOI and JPEG.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, metadata::Orientation};

use super::{
    art::{Art, Mode, check_size, rgba_bytes},
    bytes::Bytes,
};
use crate::{
    Error, Image, Result,
    color::any_visible,
    convert::{budget::Room, fault::Fault},
};

/// Decoding holds the decoder's own buffer, its output, and that as RGBA.
pub(super) const COPIES: usize = 3;

pub(super) fn read(bytes: &[u8], is_tga: bool, mode: Mode, room: &Room<'_>) -> Result<Art, Fault> {
    let format = if is_tga { Ok(ImageFormat::Tga) } else { image::guess_format(bytes) };
    let format = format.ok().filter(ImageFormat::reading_enabled).ok_or_else(|| {
        Error::input("this is not art that palswap reads: PNG, Aseprite, a JSON sheet, GIF, WebP, BMP, TGA or QOI")
    })?;
    if format == ImageFormat::Jpeg {
        mode.allow_lossy("JPEG")?;
    }
    let mut decoder = decoder(bytes, format)?;
    room.take(COPIES * rgba_bytes(decoder.dimensions().into()))?;
    let has_profile = decoder.icc_profile().is_ok_and(|profile| profile.is_some());
    let mut image = picture(decoder)?;

    // Both formats can have a fourth byte that they do not declare. It is alpha, unless it is all zeros.
    if format == ImageFormat::Bmp {
        take_undeclared_alpha(bytes, &mut image)?;
    }
    if format == ImageFormat::Tga && bytes[17] & 0x0f == 0 && !any_visible(image.pixels()) {
        image.pixels_mut().iter_mut().for_each(|pixel| pixel.a = 255);
    }
    Ok(Art { has_profile, ..image.into() })
}

pub(super) fn decoder(bytes: &[u8], format: ImageFormat) -> Result<impl ImageDecoder> {
    let mut reader = image::ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let decoder = reader.into_decoder().map_err(Error::input)?;
    check_size(decoder.dimensions().into()).map(|()| decoder)
}

/// Upright, by its Exif orientation.
pub(super) fn picture(mut decoder: impl ImageDecoder) -> Result<Image> {
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(Error::input)?;
    picture.apply_orientation(orientation);
    Image::from_bytes(picture.width(), picture.height(), picture.into_rgba8().into_raw())
}

/// The decoder skips the fourth byte of a 32-bit `BI_RGB` BMP.
fn take_undeclared_alpha(bytes: &[u8], image: &mut Image) -> Result<()> {
    const BI_RGB: u32 = 0;
    let mut header = Bytes(bytes);
    let (start, header_len) = (header.skip(10)?.u32()?, header.u32()?);
    if header_len < 40 {
        return Ok(());
    }
    let (height, bits, compression) = (header.skip(4)?.u32()? as i32, header.skip(2)?.u16()?, header.u32()?);
    if (bits, compression) != (32, BI_RGB) {
        return Ok(());
    }
    let stored: &[[u8; 4]] = Bytes(bytes).skip(start as usize)?.take(image.bytes().len())?.as_chunks().0;
    if stored.iter().all(|pixel| pixel[3] == 0) {
        return Ok(());
    }
    for (row, number) in stored.chunks(image.width() as usize).zip(0..) {
        let y = if height < 0 { number } else { image.height() - 1 - number };
        row.iter().zip(0..).for_each(|(pixel, x)| image[(x, y)].a = pixel[3]);
    }
    Ok(())
}
