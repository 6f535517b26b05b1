//! WebP. Each frame of an animation is decoded as a still picture and composed here, because
//! image-webp 0.2.5 clears the whole canvas when a full frame follows a disposed partial one. Its
//! fix for disposal, image-rs/image-webp#110, left that case.

use image::{ImageDecoder, ImageFormat};

use super::{
    art::{Art, Mode, rgba_bytes},
    bytes::{Bytes, riff_chunks},
    compose::{Dispose, Patch, compose},
    still,
};
use crate::{
    Color, Error, Result,
    convert::{budget::Room, fault::Fault},
};

const FRAME_HEADER: usize = 16;

pub(super) fn read(bytes: &[u8], mode: Mode, room: &Room<'_>) -> Result<Art, Fault> {
    let chunks = || riff_chunks(&bytes[12..]);
    let frames: Vec<&[u8]> = chunks().filter(|(kind, _)| kind == b"ANMF").map(|(_, frame)| frame).collect();
    let inner_chunks = frames.iter().flat_map(|frame| riff_chunks(frame.get(FRAME_HEADER..).unwrap_or_default()));
    if chunks().chain(inner_chunks).any(|(kind, _)| kind == *b"VP8 ") {
        mode.allow_lossy("this WebP")?;
    }
    let Some((_, animation)) = chunks().find(|(kind, _)| kind == b"ANIM") else {
        return still::read(bytes, false, mode, room);
    };
    // A file that is cut short still has whole frames before the cut.
    let stated_len = Bytes(bytes).skip(4)?.u32()?;
    Bytes(&bytes[8..]).take(stated_len as usize)?;

    let size = still::decoder(bytes, ImageFormat::WebP)?.dimensions().into();
    room.take(still::COPIES * rgba_bytes(size))?;
    let art = Art::strip(frames.iter().map(|_| size), room)?;
    let plays = Bytes(animation).skip(4)?.u16()?.into();
    let art = compose(art, plays, |number| patch(frames[number], size), |below, above| Ok(blend(below, above)))?;
    Ok(Art { has_profile: chunks().any(|(kind, _)| kind == *b"ICCP"), ..art })
}

fn patch(frame: &[u8], canvas: [u32; 2]) -> Result<Patch> {
    let mut rest = Bytes(frame);
    let mut next = || rest.array().map(|[low, middle, high]| u32::from_le_bytes([low, middle, high, 0]));
    let (position, size, millis) = ([next()? * 2, next()? * 2], [next()? + 1, next()? + 1], next()?);
    if (0..2).any(|axis| position[axis] + size[axis] > canvas[axis]) {
        return Err(Error::input("the WebP is damaged: a frame lies outside the picture"));
    }
    let flags = rest.u8()?;
    let alpha_flag = if rest.0.starts_with(b"VP8 ") { 0 } else { 0x10 };
    let body = [b"WEBPVP8X\x0a\0\0\0", &[alpha_flag, 0, 0, 0][..], &frame[6..12], rest.0].concat();
    let file = [b"RIFF", &(body.len() as u32).to_le_bytes(), &body[..]].concat();
    Ok(Patch {
        picture: still::picture(still::decoder(&file, ImageFormat::WebP)?)?,
        position,
        blends: flags & 2 == 0,
        dispose: if flags & 1 == 0 { Dispose::Keep } else { Dispose::Clear },
        seconds: f64::from(millis) / 1e3,
    })
}

/// With libwebp's rounding, since one level off is another colour.
fn blend(below: Color, above: Color) -> Color {
    if above.a == 0 {
        return below;
    }
    if above.a == 255 || below.a == 0 {
        return above;
    }
    let front = u32::from(above.a);
    let back = (u32::from(below.a) * (256 - front)) >> 8;
    let scale = (1 << 24) / (front + back);
    let mix = |below: u8, above: u8| (((u32::from(above) * front + u32::from(below) * back) * scale) >> 24) as u8;
    Color::rgba(mix(below.r, above.r), mix(below.g, above.g), mix(below.b, above.b), (front + back) as u8)
}
