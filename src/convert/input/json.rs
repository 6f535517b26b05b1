//! The JSON sheets of Aseprite and TexturePacker: hash or array, trimmed and rotated.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{
    Art, Mode, contents, decode,
    tags::{self, Tag},
};
use crate::{Animation, Error, Playback, Result, limits, pack::Step};

#[derive(Deserialize)]
struct Sheet {
    frames: Value,
    #[serde(default)]
    meta: Meta,
    /// Names of animations, and of their frames.
    #[serde(default)]
    animations: Map<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: String,
    frame_tags: Vec<FrameTag>,
    slices: Vec<Slice>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    #[serde(default)]
    filename: String,
    /// The size is that of the upright picture, even if it is stored rotated.
    frame: Rect,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Point<u32>>,
    source_size: Option<Size>,
    duration: Option<f64>,
    /// As a fraction of the untrimmed size.
    pivot: Option<Point<f32>>,
    anchor: Option<Point<f32>>,
}

#[derive(Deserialize)]
struct FrameTag {
    name: String,
    from: u32,
    to: u32,
    #[serde(default)]
    direction: Direction,
    #[serde(default)]
    repeat: Value,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    #[default]
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
}

#[derive(Deserialize)]
struct Slice {
    keys: Vec<SliceKey>,
}

#[derive(Deserialize)]
struct SliceKey {
    frame: u32,
    bounds: Point<f32>,
    pivot: Option<Point<f32>>,
}

#[derive(Clone, Copy, Deserialize)]
struct Point<T> {
    x: T,
    y: T,
}

#[derive(Clone, Copy, Deserialize)]
struct Size {
    w: u32,
    h: u32,
}

#[derive(Clone, Copy, Deserialize)]
struct Rect {
    x: u32,
    y: u32,
    w: u32,
    h: u32,
}

/// An Aseprite or TGA file starts with a length, which can read as a brace, but soon has a zero.
pub(super) fn is_json(bytes: &[u8]) -> bool {
    without_bom(bytes).trim_ascii_start().starts_with(b"{") && !bytes.iter().take(32).any(|&byte| byte == 0)
}

/// The PNG beside the JSON is surer than `meta.image`, which goes stale when files are renamed.
pub(super) fn image_path(path: &Path, bytes: &[u8]) -> Result<PathBuf> {
    let named = parse(bytes)?.meta.image.replace('\\', "/");
    let file_name = named.rsplit('/').next().unwrap_or_default();
    let folder = path.parent().unwrap_or(path);
    let candidates = [path.with_extension("png"), folder.join(&named), folder.join(file_name)];
    let missing = || {
        Error::Input(format!(
            "its image is missing: there is no {}, nor `{named}`",
            path.with_extension("png").display()
        ))
    };
    candidates.into_iter().find(|path| path.is_file()).ok_or_else(missing)
}

pub(super) fn read(path: &Path, bytes: &[u8], mode: Mode) -> Result<Art> {
    let sheet = parse(bytes)?;
    let frames = frames(sheet.frames)?;
    let image = image_path(path, bytes)?;
    let packed = contents(&image, limits::FILE_BYTES).and_then(|bytes| decode(&image, bytes, mode, None));
    let (packed, _) = packed.map_err(|error| error.about(image.display()))?;

    let size = |frame: &Frame| frame.source_size.map_or([frame.frame.w, frame.frame.h], |size| [size.w, size.h]);
    let (mut art, _room) = Art::strip(frames.iter().map(size), 0)?;
    for (number, frame) in frames.iter().enumerate() {
        unpack(frame, &packed, &mut art, number)
            .map_err(|error| error.about(format_args!("frame `{}`", frame.filename)))?;
    }
    let pivots = |slice: &Slice| -> Vec<_> {
        slice
            .keys
            .iter()
            .filter_map(|key| key.pivot.map(|pivot| (key.frame, [key.bounds.x + pivot.x, key.bounds.y + pivot.y])))
            .collect()
    };
    art.set_pivots(sheet.meta.slices.iter().map(pivots).find(|keys| !keys.is_empty()).unwrap_or_default());

    let micros: Vec<_> = frames.iter().map(|frame| tags::micros(frame.duration.unwrap_or_default() / 1e3)).collect();
    if frames.iter().any(|frame| frame.duration.is_some()) || !sheet.meta.frame_tags.is_empty() {
        art.animations = tags::animations(sheet.meta.frame_tags.into_iter().map(Tag::from).collect(), &micros, 0)?;
    }
    let mut numbers = std::collections::HashMap::new();
    for (frame, number) in frames.into_iter().zip(0..) {
        let name =
            if numbers.contains_key(&frame.filename) { format!("{} {number}", frame.filename) } else { frame.filename };
        numbers.insert(name.clone(), number);
        art.frame_names.push(name);
    }
    for (name, members) in sheet.animations {
        let step = |member: String| match numbers.get(&member) {
            Some(&frame) => Ok(Step { frame, micros: micros[frame as usize] }),
            None => Err(Error::Input(format!("animation `{name}` shows `{member}`, which is not in this sheet"))),
        };
        let steps =
            Vec::<String>::deserialize(members).map_err(not_a_sheet)?.into_iter().map(step).collect::<Result<_>>()?;
        art.animations.push(Animation { name, playback: Playback::Loop, steps });
    }
    Ok(Art { slots: packed.slots, has_profile: packed.has_profile, ..art })
}

fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

fn parse(bytes: &[u8]) -> Result<Sheet> {
    limits::check(bytes.len(), limits::TEXT_BYTES, "bytes of JSON")?;
    serde_json::from_slice(without_bom(bytes)).map_err(not_a_sheet)
}

fn not_a_sheet(cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("this is not an Aseprite or TexturePacker JSON sheet: {cause}"))
}

fn frames(frames: Value) -> Result<Vec<Frame>> {
    let Value::Object(by_name) = frames else { return Vec::deserialize(frames).map_err(not_a_sheet) };
    let named = |(filename, frame): (String, Value)| match Frame::deserialize(frame) {
        Ok(frame) => Ok(Frame { filename, ..frame }),
        Err(cause) => Err(not_a_sheet(format_args!("frame `{filename}`: {cause}"))),
    };
    by_name.into_iter().map(named).collect()
}

/// Copies a frame out of the packed image into its cell, upright and untrimmed.
fn unpack(frame: &Frame, packed: &Art, art: &mut Art, number: usize) -> Result<()> {
    let cell = &mut art.cells[number];
    let (Rect { x, y, w, h }, Point { x: left, y: top }) =
        (frame.frame, frame.sprite_source_size.unwrap_or(Point { x: 0, y: 0 }));
    let within = |start: u32, len: u32, end: u32| start.checked_add(len).is_some_and(|reach| reach <= end);
    let (across, down) = if frame.rotated { (h, w) } else { (w, h) };
    if !within(x, across, packed.image.width()) || !within(y, down, packed.image.height()) {
        return Err(Error::Input(format!(
            "it reaches outside the {}x{} image",
            packed.image.width(),
            packed.image.height()
        )));
    }
    if !within(left, w, cell.size[0]) || !within(top, h, cell.size[1]) {
        return Err(Error::input("it reaches outside its `sourceSize`"));
    }
    let [x, y, from_left, from_top, height] = [x, y, left, top, h].map(i64::from);
    let corner = if frame.rotated { [x + height - 1 + from_top, y - from_left] } else { [x - from_left, y - from_top] };
    cell.source = (corner, frame.rotated);
    cell.pivot =
        frame.pivot.or(frame.anchor).map(|pivot| [pivot.x * cell.size[0] as f32, pivot.y * cell.size[1] as f32]);
    for pixel in (top..top + h).flat_map(|y| (left..left + w).map(move |x| [x, y])) {
        let [x, y] = cell.in_source(pixel);
        art.image[(cell.position[0] + pixel[0], pixel[1])] = packed.image[(x as u32, y as u32)];
    }
    Ok(())
}

impl From<FrameTag> for Tag {
    fn from(tag: FrameTag) -> Self {
        // Aseprite writes the count as text.
        let passes =
            tag.repeat.as_str().and_then(|count| count.parse().ok()).or(tag.repeat.as_u64()).unwrap_or_default();
        Self {
            name: tag.name,
            first: tag.from,
            last: tag.to,
            reversed: matches!(tag.direction, Direction::Reverse | Direction::PingpongReverse),
            ping_pong: matches!(tag.direction, Direction::Pingpong | Direction::PingpongReverse),
            passes: passes.min(u16::MAX.into()) as u32,
        }
    }
}
