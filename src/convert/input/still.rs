//! The still pictures that the `image` crate decodes: WebP, BMP, TGA, QOI and JPEG.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, metadata::Orientation};

use super::{
    art::{Art, Mode, check_size, rgba_bytes},
    bmp,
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
        Error::input("this is not art that palswap reads: PNG, Aseprite, GIF, WebP, BMP, TGA, QOI, PCX, or a JSON, XML or libGDX atlas")
    })?;
    if format == ImageFormat::Jpeg {
        mode.allow_lossy("JPEG")?;
    }
    let indexed =
        if (format, mode) == (ImageFormat::Bmp, Mode::Slots) { bmp::with_slots_for_colors(bytes)? } else { None };
    let (slots, patched) = indexed.unzip();
    let bytes = patched.as_deref().unwrap_or(bytes);
    let mut decoder = decoder(bytes, format)?;
    room.take(COPIES * rgba_bytes(decoder.dimensions().into()))?;
    let has_profile = decoder.icc_profile().is_ok_and(|profile| profile.is_some());
    let mut image = picture(decoder)?;

    // Both formats can have a fourth byte that they do not declare. It is alpha, unless it is all zeros.
    if format == ImageFormat::Bmp {
        bmp::take_undeclared_alpha(bytes, &mut image)?;
    }
    if format == ImageFormat::Tga && bytes[17] & 0x0f == 0 && !any_visible(image.pixels()) {
        image.pixels_mut().iter_mut().for_each(|pixel| pixel.a = 255);
    }
    Ok(Art { slots, has_profile, ..image.into() })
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
