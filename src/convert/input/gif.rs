//! GIF. The `gif` crate reads the blocks, and `weezl` the pixels: on its own, gif 0.14.2 calls some
//! valid interlaced files truncated (image-rs/image-gif#232).

use gif::{DisposalMethod, Frame, Repeat};
use weezl::{BitOrder, LzwStatus, decode::Decoder};

use super::{
    art::{Art, Mode, rgba_bytes},
    bytes::rgb_colors,
    compose::{Dispose, Patch, compose},
};
use crate::{
    Color, Error, Image, Result,
    convert::{budget::Room, fault::Fault},
    limits, memory,
};

pub(super) fn read(bytes: &[u8], mode: Mode, room: &Room<'_>) -> Result<Art, Fault> {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let mut decoder = options.read_info(bytes).map_err(damaged)?;
    let (size, mut frames) = ([decoder.width(), decoder.height()].map(u32::from), Vec::new());
    while let Some(frame) = decoder.read_next_frame().map_err(damaged)? {
        if u32::from(frame.width) > size[0] || u32::from(frame.height) > size[1] {
            return Err(damaged(format_args!("frame {} is larger than the picture", frames.len())).into());
        }
        frames.push(frame.clone());
        limits::check(frames.len(), limits::FRAMES, "frames in a pack")?;
    }
    // The count is of repeats, after the first play.
    let plays = match decoder.repeat() {
        Repeat::Infinite => 0,
        Repeat::Finite(repeats) => u32::from(repeats) + 1,
    };
    room.take(rgba_bytes(size) / 4 * 5)?;
    let art = Art::strip(frames.iter().map(|_| size), room)?;
    let palette = |number: usize| frames[number].palette.as_deref().or(decoder.global_palette()).unwrap_or_default();
    let slots = (mode == Mode::Slots).then(|| rgb_colors(palette(0)).collect());
    if slots.is_some() && (0..frames.len()).any(|number| palette(number) != palette(0)) {
        return Err(Fault::input("its frames have different palettes, so its slots mean nothing; match it by colour"));
    }
    let patch = |number: usize| patch(&frames[number], palette(number), mode);
    let art = compose(art, plays, patch, |below, above| Ok(if above.a == 0 { below } else { above }))?;
    Ok(Art { slots, has_profile: decoder.icc_profile().is_some(), ..art })
}

fn patch(frame: &Frame<'_>, palette: &[u8], mode: Mode) -> Result<Patch> {
    let mut colors = [Color::CLEAR; 256];
    for (slot, color) in (0..=u8::MAX).zip(rgb_colors(palette)) {
        colors[usize::from(slot)] = if mode == Mode::Slots { Color::rgba(slot, 0, 0, 255) } else { color };
    }
    if let Some(slot) = frame.transparent {
        colors[usize::from(slot)] = Color::CLEAR;
    }
    let mut picture = Image::try_new(frame.width.into(), frame.height.into())?;
    let indices = decompress(&frame.buffer, picture.pixels().len())?;
    let passes: &[_] = if frame.interlaced { &[(0, 8), (4, 8), (2, 4), (1, 2)] } else { &[(0, 1)] };
    let rows = passes.iter().flat_map(|&(first, step)| (first..u32::from(frame.height)).step_by(step));
    for (row, y) in indices.chunks(usize::from(frame.width).max(1)).zip(rows) {
        row.iter().zip(0..).for_each(|(&index, x)| picture[(x, y)] = colors[usize::from(index)]);
    }
    let dispose = match frame.dispose {
        DisposalMethod::Any | DisposalMethod::Keep => Dispose::Keep,
        DisposalMethod::Background => Dispose::Clear,
        DisposalMethod::Previous => Dispose::Restore,
    };
    let position = [frame.left, frame.top].map(u32::from);
    Ok(Patch { picture, position, blends: true, dispose, seconds: f64::from(frame.delay) / 100.0 })
}

/// `data` is the least code size, then the codes.
fn decompress(data: &[u8], len: usize) -> Result<Vec<u8>> {
    let [code_size @ 1..=11, ref codes @ ..] = *data else { return Err(damaged("a frame has no valid code size")) };
    let (mut decoder, mut indices) = (Decoder::new(BitOrder::Lsb, code_size), memory::zeroed(len)?);
    let (mut read, mut written) = (0, 0);
    while written < len {
        let step = decoder.decode_bytes(&codes[read..], &mut indices[written..]);
        (read, written) = (read + step.consumed_in, written + step.consumed_out);
        if written < len && !matches!(step.status.map_err(damaged)?, LzwStatus::Ok) {
            return Err(damaged("a frame is cut short"));
        }
    }
    Ok(indices)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("the GIF is damaged: {cause}"))
}
