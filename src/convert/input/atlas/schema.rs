//! A JSON sheet as it is written. The other kinds of atlas are read into the same types.

use std::{fmt, path::PathBuf};

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, SeqAccess, Visitor},
};
use serde_json::{Map, Value};

use crate::{Error, Result, convert::input::timeline::Play};

#[derive(Default, Deserialize)]
pub struct Sheet {
    #[serde(default, deserialize_with = "hash_or_array")]
    pub frames: Vec<Frame>,
    /// Phaser 3 has its frames in here.
    #[serde(default)]
    pub textures: Vec<Texture>,
    #[serde(skip)]
    pub pages: Vec<Page>,
    #[serde(default, deserialize_with = "with_last_of_each_key")]
    pub meta: Meta,
    /// Names of animations, and of their frames.
    #[serde(default)]
    pub animations: Map<String, Value>,
}

#[derive(Deserialize)]
pub struct Texture {
    image: String,
    #[serde(default)]
    size: Value,
    #[serde(deserialize_with = "hash_or_array")]
    frames: Vec<Frame>,
}

/// One packed image.
#[derive(Default)]
pub struct Page {
    pub image: String,
    pub size: Option<[u32; 2]>,
    /// The other file of a multipack, if that names it.
    pub listed_in: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Meta {
    #[serde(rename = "related_multi_packs")]
    pub related: Vec<String>,
    pub version: Value,
    image: String,
    /// Some tools write its numbers as text.
    size: Value,
    pub frame_tags: Vec<FrameTag>,
    pub layers: Vec<Layer>,
    pub slices: Vec<Slice>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    #[serde(skip)]
    pub page: usize,
    /// The animation that its name makes it part of, and its number there.
    #[serde(skip)]
    pub step: Option<(String, u64)>,
    /// If it is `rotated`.
    #[serde(skip)]
    pub is_anticlockwise: bool,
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

#[derive(Clone, Copy, Default, Deserialize)]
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

pub fn parse(text: &str) -> Result<Sheet> {
    let mut sheet: Sheet = serde_json::from_str(text).map_err(not_a_sheet)?;
    if !sheet.frames.is_empty() {
        sheet.pages.push(Page { image: sheet.meta.image.clone(), size: size_of(&sheet.meta.size), listed_in: None });
    }
    for Texture { image, size, frames } in std::mem::take(&mut sheet.textures) {
        sheet.frames.extend(frames.into_iter().map(|frame| Frame { page: sheet.pages.len(), ..frame }));
        sheet.pages.push(Page { image, size: size_of(&size), listed_in: None });
    }
    if sheet.frames.is_empty() { Err(not_a_sheet("it has no `frames`")) } else { Ok(sheet) }
}

pub fn not_a_sheet(cause: impl fmt::Display) -> Error {
    Error::Input(format!("this is not an Aseprite, TexturePacker or Phaser JSON sheet: {cause}"))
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

fn size_of(size: &Value) -> Option<[u32; 2]> {
    Some([whole_number(&size["w"])?, whole_number(&size["h"])?])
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
