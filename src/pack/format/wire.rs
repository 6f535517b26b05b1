//! The catalog as it is stored. These types are the format, so the crate's own can change freely.

use serde::{Deserialize, Serialize};

use crate::Color;

/// Numbers are in columns of differences, because a grid of frames or a run of images then
/// compresses to almost nothing.
#[derive(Serialize, Deserialize)]
pub struct Catalog {
    pub palette: Palette,
    pub row: Vec<Entry>,
    /// For each sheet.
    pub labels: Vec<Labels>,
    /// Width, height, frame count.
    pub sheets: [Vec<i32>; 3],
    /// x, y, width, height, pivot x and y, image + 1 or 0, offset x and y, flip.
    pub frames: [Vec<i32>; 10],
    /// Width, height, depth, start and length of the fixed table, and of the swappable one.
    pub images: [Vec<i32>; 7],
}

/// What follows the [`Catalog`] from version 2 on. A pack of version 1 has the default.
#[derive(Default, Serialize, Deserialize)]
pub struct Additions {
    /// The frame's number in the pack, the mix, the image, its offset x and y, its flip.
    pub masks: [Vec<i32>; 6],
    /// How many of the fixed colours, at their end, are the masks'.
    pub mask_colors: u32,
    /// The sheets' own ranges, which entries number after the palette's.
    pub own_ranges: Vec<Range>,
}

#[derive(Serialize, Deserialize)]
pub struct Palette {
    pub ranges: Vec<Range>,
    pub fixed: Option<Vec<Color>>,
    pub looks: Vec<(String, Vec<Choice>)>,
    pub schemes: Vec<(String, Scheme)>,
}

#[derive(Serialize, Deserialize)]
pub struct Range {
    pub name: String,
    pub ramps: Vec<(String, Vec<Color>)>,
    pub source: u16,
    pub key: u16,
    /// The speed, and whether it blends.
    pub cycle: Option<(f32, bool)>,
    pub slots: Vec<u8>,
}

/// A range's name, and its paint.
pub type Choice = (String, Paint);

#[derive(Serialize, Deserialize)]
pub enum Paint {
    Ramp(String),
    Key(Color),
    Colors(Vec<Color>),
}

#[derive(Serialize, Deserialize)]
pub struct Scheme {
    pub ramps: Vec<(Choice, Choice)>,
    pub fixed: Vec<(Color, Color)>,
    /// With its severity.
    pub vision: Option<(Deficiency, f32)>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::Deficiency")]
enum DeficiencyCode {
    Protan,
    Deutan,
    Tritan,
}

#[derive(Serialize, Deserialize)]
pub struct Deficiency(#[serde(with = "DeficiencyCode")] pub crate::Deficiency);

/// The range, home ramp, shade and alpha.
pub type Entry = (u16, u16, u16, u8);

#[derive(Serialize, Deserialize)]
pub struct Labels {
    pub name: String,
    pub frame_names: Vec<String>,
    pub animations: Vec<Animation>,
}

#[derive(Serialize, Deserialize)]
pub struct Animation {
    pub name: String,
    #[serde(with = "PlaybackCode")]
    pub playback: crate::Playback,
    /// Each one's frame and microseconds.
    pub steps: Vec<(u32, u32)>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::Playback")]
enum PlaybackCode {
    Loop,
    PingPong,
    Once,
}
