//! Palette files. `.pal` and `.ase` each mean several formats, so the content decides.

use std::path::Path;

use color_spaces::{ColorSpace, Lab};

use super::{
    aseprite,
    bytes::{Bytes, riff_chunks, widen_six_bits},
    decode::has_extension,
    swatches::{self, Slots},
};
use crate::{Color, Error, Result, color::byte, convert::files::contents, limits};

/// Reads the colours of a palette file, in order: GPL, JASC, RIFF, raw VGA, ACT, Adobe ASE, HEX,
/// paint.net, Pixelorama's JSON, an Aseprite file's or an indexed sprite's palette, or a picture of swatches.
pub fn read_palette(path: impl AsRef<Path>) -> Result<Vec<Color>> {
    Ok(read_slots(path.as_ref())?.into_iter().flatten().collect())
}

pub(in crate::convert) fn read_slots(path: &Path) -> Result<Slots> {
    let read = || {
        let slots = parse(path, &contents(path, limits::TEXT_BYTES)?)?;
        if slots.iter().all(Option::is_none) { Err(Error::input("the palette has no colours")) } else { Ok(slots) }
    };
    read().map_err(|error| error.about(path.display()))
}

fn parse(path: &Path, bytes: &[u8]) -> Result<Slots> {
    // Names and comments can be in any encoding; they are not used.
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches(|c: char| c == '\u{feff}' || c.is_whitespace());
    let is_text = !bytes.iter().any(|&byte| byte < b'\t');
    let colors = match bytes {
        [b'R', b'I', b'F', b'F', _, _, _, _, b'P', b'A', b'L', b' ', rest @ ..] => riff(rest),
        [b'A', b'S', b'E', b'F', rest @ ..] => adobe_swatches(Bytes(rest)),
        [_, _, _, _, 0xe0, 0xa5, ..]
            if !matches!(bytes.len(), 768 | 772) || bytes[..4] == (bytes.len() as u32).to_le_bytes() =>
        {
            aseprite::palette(bytes)
        }
        _ if text.starts_with("GIMP Palette") => gimp(text),
        _ if text.starts_with("JASC-PAL") => jasc(text),
        _ if is_text && text.starts_with('{') => return pixelorama(text),
        [0x89, b'P', b'N', b'G', ..] => return swatches::slots(path, bytes),
        _ if matches!(bytes.len(), 768 | 772) && !(is_text && hex(path, text).is_ok()) => raw(path, bytes),
        _ if is_text => hex(path, text),
        _ if image::guess_format(bytes).is_ok() => return swatches::slots(path, bytes),
        _ => Err(Error::input(
            "this is not a palette that palswap reads: GPL, JASC, RIFF, VGA, ACT, ASE, HEX, paint.net or Pixelorama, with any text as UTF-8",
        )),
    };
    Ok(colors?.into_iter().map(Some).collect())
}

/// The lines that say something, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines =
        text.lines().enumerate().flat_map(|(number, line)| line.split('\r').map(move |part| (number + 1, part)));
    lines
        .map(|(number, line)| (number, line.trim_matches(|c: char| c.is_whitespace() || c == '\u{1a}')))
        .filter(|(_, line)| !line.is_empty())
}

/// Red, green and blue as numbers, and alpha too if `has_alpha` and it is there.
fn decimal((number, line): (usize, &str), has_alpha: bool) -> Result<Color> {
    let mut channels = line.split_whitespace().map(str::parse::<u8>);
    match (channels.next(), channels.next(), channels.next(), channels.next().filter(|_| has_alpha).unwrap_or(Ok(255)))
    {
        (Some(Ok(r)), Some(Ok(g)), Some(Ok(b)), Ok(a)) => Ok(Color::rgba(r, g, b, a)),
        _ => Err(Error::Input(format!("line {number}: `{line:.60}` is not a colour of numbers from 0 to 255"))),
    }
}

fn gimp(text: &str) -> Result<Vec<Color>> {
    let has_alpha =
        lines(text).any(|(_, line)| line.strip_prefix("Channels:").is_some_and(|channels| channels.trim() == "RGBA"));
    let is_color = |(_, line): &(usize, &str)| {
        !["#", "Name:", "Columns:", "Channels:"].iter().any(|start| line.starts_with(start))
    };
    lines(text).skip(1).filter(is_color).map(|line| decimal(line, has_alpha)).collect()
}

fn jasc(text: &str) -> Result<Vec<Color>> {
    let mut lines = lines(text).skip(2);
    let stated: Option<usize> = lines.next().and_then(|(_, count)| count.parse().ok());
    let colors: Vec<_> = lines.map(|line| decimal(line, true)).collect::<Result<_>>()?;
    match stated {
        Some(stated) if stated <= colors.len() => Ok(colors),
        Some(stated) => {
            Err(Error::Input(format!("the file is cut short: it has {} of its {stated} colours", colors.len())))
        }
        None => Err(Error::input("its third line is not the number of colours")),
    }
}

/// Each colour is text, of fractions, with its place in a grid that can have gaps.
fn pixelorama(text: &str) -> Result<Slots> {
    #[derive(serde::Deserialize)]
    struct File {
        colors: Vec<Swatch>,
    }
    #[derive(serde::Deserialize)]
    struct Swatch {
        color: String,
        /// Godot writes whole numbers as `1.0` once it has read them back.
        index: f32,
    }
    let file: File = serde_json::from_str(text)
        .map_err(|cause| Error::Input(format!("this is not a Pixelorama palette: {cause}")))?;
    let mut slots = Slots::new();
    for Swatch { color, index } in file.colors {
        let index = index as u16;
        let fraction = |part: &str| part.trim().parse::<f32>().ok().filter(|part| (0.0..=1.0).contains(part));
        let parts: Option<Vec<_>> = color.trim_matches(['(', ')', ' ']).split(',').map(fraction).collect();
        let Some(&[r, g, b, a]) = parts.as_deref() else {
            return Err(Error::Input(format!("colour {index} is `{color:.60}`, not four numbers from 0 to 1")));
        };
        slots.resize(slots.len().max(usize::from(index) + 1), None);
        slots[usize::from(index)] = Some(Color::from_encoded([r, g, b]).with_alpha(byte(a)));
    }
    Ok(slots)
}

/// HEX has alpha last. paint.net has it first, and is known by its comments or its extension.
fn hex(path: &Path, text: &str) -> Result<Vec<Color>> {
    let is_paint_net = lines(text).any(|(_, line)| line.starts_with(';')) || has_extension(path, "txt");
    let mut colors = Vec::new();
    for (number, line) in lines(text) {
        let values =
            line.split(';').next().unwrap_or_default().split([',', ' ', '\t']).filter(|value| !value.is_empty());
        for value in values {
            let color: Color = value.parse().map_err(|error: Error| error.about(format_args!("line {number}")))?;
            let alpha_first = is_paint_net && value.len() == 8;
            colors.push(if alpha_first { Color::from_bits(color.bits().rotate_right(8)) } else { color });
        }
    }
    Ok(colors)
}

/// 256 triples: a VGA palette, whose channels can have 6 bits, or an ACT, which can end in a count.
fn raw(path: &Path, bytes: &[u8]) -> Result<Vec<Color>> {
    let (triples, count) = match bytes.split_at(768) {
        (triples, &[high, low, ..]) if (high, low) != (0, 0) => (triples, u16::from_be_bytes([high, low])),
        (triples, _) => (triples, 256),
    };
    let six_bits = bytes.len() == 768 && !has_extension(path, "act") && bytes.iter().all(|&channel| channel < 64);
    let color = |rgb: &[u8; 3]| {
        let [r, g, b] = rgb.map(|channel| if six_bits { widen_six_bits(channel) } else { channel });
        Color::rgba(r, g, b, 255)
    };
    Ok(triples.as_chunks().0.iter().take(count.into()).map(color).collect())
}

fn riff(bytes: &[u8]) -> Result<Vec<Color>> {
    let mut data = Bytes(riff_chunks(bytes).find(|(kind, _)| kind == b"data").unwrap_or_default().1);
    (0..data.skip(2)?.u16()?).map(|_| data.array().map(|[r, g, b, _flags]| Color::rgba(r, g, b, 255))).collect()
}

fn adobe_swatches(mut bytes: Bytes<'_>) -> Result<Vec<Color>> {
    let mut colors = Vec::new();
    for _ in 0..u32::from_be_bytes(bytes.skip(4)?.array()?) {
        let (kind, len) = (u16::from_be_bytes(bytes.array()?), u32::from_be_bytes(bytes.array()?));
        let mut block = Bytes(bytes.take(len as usize)?);
        if kind != 1 {
            continue;
        }
        let name_len = usize::from(u16::from_be_bytes(block.array()?)) * 2;
        let model = block.skip(name_len)?.array::<4>()?.map(|letter| letter.to_ascii_uppercase());
        let mut next = || block.array().map(f32::from_be_bytes);
        colors.push(match &model {
            b"RGB " => Color::from_encoded([next()?, next()?, next()?]),
            b"GRAY" => Color::from_encoded([next()?; 3]),
            b"LAB " => Color::from_linear(Lab::to_linear_srgb([next()? * 100.0, next()?, next()?])),
            b"CMYK" => {
                let (inks, black) = ([next()?, next()?, next()?], next()?);
                Color::from_encoded(inks.map(|ink| (1.0 - ink) * (1.0 - black)))
            }
            _ => return Err(Error::Input(format!("swatch {} has an unknown colour model", colors.len()))),
        });
    }
    Ok(colors)
}
