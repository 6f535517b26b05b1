//! Aseprite files, written from the format's specification.

use palswap::Color;

use super::zlib;

pub const VISIBLE: u16 = 1;
pub const BACKGROUND: u16 = 8;

pub fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn sized(kind: u16, body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32 + 6).to_le_bytes()[..], &kind.to_le_bytes(), body].concat()
}

/// Slot 5 is the transparent one. Each frame lasts 50 ms longer than the one before.
pub fn file([width, height]: [u16; 2], bits: u16, flags: u16, frames: &[Vec<Vec<u8>>]) -> Vec<u8> {
    let mut bytes = words(&[0, 0, 0xa5e0, frames.len() as u16, width, height, bits, flags, 0, 0, 0, 0, 0, 0, 5]);
    bytes.resize(128, 0);
    for (chunks, number) in frames.iter().zip(1..) {
        bytes.extend(sized(0xf1fa, &[words(&[chunks.len() as u16, 50 * number, 0, 0, 0]), chunks.concat()].concat()));
    }
    bytes
}

pub fn layer(flags: u16, kind: u16, level: u16, blend: u16, opacity: u16) -> Vec<u8> {
    sized(0x2004, &words(&[flags, kind, level, 0, 0, blend, opacity, 0, 0, 0, 0]))
}

pub fn named_layer(name: &str, flags: u16, kind: u16, level: u16) -> Vec<u8> {
    sized(0x2004, &[&words(&[flags, kind, level, 0, 0, 0, 255, 0, name.len() as u16])[..], name.as_bytes()].concat())
}

pub fn cel_of(layer: u16, x: i16, z: i16, kind: u16, rest: &[u8]) -> Vec<u8> {
    sized(0x2005, &[&words(&[layer, x as u16, 0])[..], &[255], &words(&[kind, z as u16]), &[0; 5], rest].concat())
}

pub fn cel(layer: u16, x: i16, width: u16, pixels: &[u8]) -> Vec<u8> {
    cel_of(layer, x, 0, 2, &[words(&[width, 1]), zlib(pixels)].concat())
}

pub fn palette_of(colors: &[Color]) -> Vec<u8> {
    let entries = colors.iter().flat_map(|color| [0, 0, color.r, color.g, color.b, color.a]);
    sized(
        0x2019,
        &[words(&[colors.len() as u16, 0, 0, 0, colors.len() as u16 - 1, 0, 0, 0, 0, 0]), entries.collect()].concat(),
    )
}

/// A slice with each key's frame and pivot x.
pub fn pivots(keys: &[(u16, u16)]) -> Vec<u8> {
    let key = |&(frame, x): &(u16, u16)| words(&[frame, 0, x, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0]);
    sized(0x2022, &[words(&[keys.len() as u16, 0, 2, 0, 0, 0, 0]), keys.iter().flat_map(key).collect()].concat())
}
