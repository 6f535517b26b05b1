//! A JSON sheet as it is written.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, SeqAccess, Visitor},
};
use serde_json::{Map, Value};

use crate::{
    Error, Result,
    convert::{files::utf8, input::timeline::Play},
    limits,
};

#[derive(Deserialize)]
pub struct Sheet {
    #[serde(deserialize_with = "hash_or_array")]
    pub frames: Vec<Frame>,
    #[serde(default, deserialize_with = "with_last_of_each_key")]
    pub meta: Meta,
    /// Names of animations, and of their frames.
    #[serde(default)]
    pub animations: Map<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Meta {
    pub version: Value,
    pub image: String,
    /// Some tools write its numbers as text.
    size: Value,
    pub frame_tags: Vec<FrameTag>,
    pub layers: Vec<Layer>,
    pub slices: Vec<Slice>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    #[serde(default)]
    pub filename: String,
    /// The size is that of the upright picture, even if it is stored rotated.
    pub frame: Rect,
    #[serde(default)]
    pub rotated: bool,
    #[serde(default)]
    pub sprite_source_size: Trim,
    pub source_size: Option<Size>,
    pub duration: Option<f64>,
    /// As a fraction of the untrimmed size.
    pub pivot: Option<Point>,
    pub anchor: Option<Point>,
    /// The corners of a polygon in the packed image, and the triangles that it is made of.
    #[serde(default, rename = "verticesUV")]
    pub vertices: Vec<[f32; 2]>,
    #[serde(default)]
    pub triangles: Vec<[usize; 3]>,
}

/// `from` and `to` count the frames of the tag's own sprite.
#[derive(Deserialize)]
pub struct FrameTag {
    pub name: String,
    pub from: i32,
    pub to: i32,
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

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    pub name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Slice {
    pub name: String,
    keys: Vec<SliceKey>,
}

#[derive(Deserialize)]
struct SliceKey {
    frame: u32,
    bounds: Point,
    pivot: Option<Point>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Size {
    pub w: u32,
    pub h: u32,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Rect {
    pub x: u32,
    pub y: u32,
    pub w: u32,
    pub h: u32,
}

/// The part of the source that was packed.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Trim {
    pub x: i32,
    pub y: i32,
    pub w: Option<u32>,
    pub h: Option<u32>,
}

/// An Aseprite or TGA file starts with a length, which can read as a brace, but soon has a zero.
pub fn is_json(bytes: &[u8]) -> bool {
    without_bom(bytes).trim_ascii_start().starts_with(b"{") && !bytes.iter().take(32).any(|&byte| byte == 0)
}

pub fn parse(bytes: &[u8]) -> Result<Sheet> {
    limits::check(bytes.len(), limits::TEXT_BYTES, "bytes of JSON")?;
    serde_json::from_str(utf8(without_bom(bytes))?).map_err(not_a_sheet)
}

pub fn not_a_sheet(cause: impl fmt::Display) -> Error {
    Error::Input(format!("this is not an Aseprite or TexturePacker JSON sheet: {cause}"))
}

fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// A hash can repeat a key, which a map would lose.
fn hash_or_array<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Frame>, D::Error> {
    struct Frames;

    impl<'de> Visitor<'de> for Frames {
        type Value = Vec<Frame>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("frames, by name or in a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Frame>, A::Error> {
            std::iter::from_fn(|| list.next_element().transpose()).collect()
        }

        fn visit_map<A: MapAccess<'de>>(self, mut hash: A) -> Result<Vec<Frame>, A::Error> {
            let entries = std::iter::from_fn(|| hash.next_entry().transpose());
            entries.map(|entry| entry.map(|(filename, frame)| Frame { filename, ..frame })).collect()
        }
    }

    deserializer.deserialize_any(Frames)
}

/// Some packers write `version` twice.
fn with_last_of_each_key<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Meta, D::Error> {
    Meta::deserialize(Value::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

impl Meta {
    pub fn size(&self) -> Option<[u32; 2]> {
        Some([whole_number(&self.size["w"])?, whole_number(&self.size["h"])?])
    }
}

impl FrameTag {
    /// How many frames it has in its sprite.
    pub fn len(&self) -> i64 {
        i64::from(self.to) - i64::from(self.from) + 1
    }

    pub fn play(&self) -> Play {
        Play {
            reversed: matches!(self.direction, Direction::Reverse | Direction::PingpongReverse),
            ping_pong: matches!(self.direction, Direction::Pingpong | Direction::PingpongReverse),
            passes: whole_number(&self.repeat).unwrap_or_default().min(u16::MAX.into()),
        }
    }
}

impl Slice {
    /// Each key's frame, and the pivot from that frame on.
    pub fn pivots(&self) -> Vec<(u32, [f32; 2])> {
        let pivot = |key: &SliceKey| Some((key.frame, [key.bounds.x + key.pivot?.x, key.bounds.y + key.pivot?.y]));
        self.keys.iter().filter_map(pivot).collect()
    }
}

/// Written as a number or as text.
fn whole_number(value: &Value) -> Option<u32> {
    value.as_str().map_or_else(|| value.as_u64()?.try_into().ok(), |text| text.parse().ok())
}
