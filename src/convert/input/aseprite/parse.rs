//! The chunks of an Aseprite file. Pixels stay compressed until they are drawn.

use std::{collections::BTreeMap, rc::Rc};

use super::blend::Blend;
use crate::{
    Color, Error, Result,
    convert::input::{
        bytes::{Bytes, widen_six_bits},
        timeline::{Play, Tag, check_steps},
    },
    limits,
};

pub(super) struct File<'a> {
    pub size: [u32; 2],
    pub depth: Depth,
    pub transparent_slot: u8,
    /// Whether groups have a blend mode and opacity of their own.
    pub composes_groups: bool,
    pub layers: Vec<Layer>,
    pub frames: Vec<Frame<'a>>,
    pub tilesets: BTreeMap<u32, Tileset<'a>>,
    pub tags: Vec<Tag>,
    /// The keys of the first slice that has a pivot.
    pub pivots: Vec<(u32, [f32; 2])>,
    pub has_profile: bool,
    /// The first frame's palette after its first 256 colours, which no index can reach.
    pub colors_past_slots: Vec<Color>,
    frame_count: u16,
    /// For frames with no duration of their own.
    default_millis: u16,
    steps_in_tags: usize,
    has_layer_opacity: bool,
    has_new_palette: bool,
}

/// The value is the bytes of a pixel.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    Indexed = 1,
    Grey = 2,
    Rgba = 4,
}

pub(super) struct Layer {
    /// False for a hidden or reference layer, and for all inside a hidden group.
    pub shows: bool,
    /// With those of its groups in front, as `head/hair`.
    pub path: String,
    /// Whether it is switched on, whatever its groups are.
    pub is_visible: bool,
    /// False for a group and a reference layer.
    pub is_art: bool,
    pub is_background: bool,
    /// The place of the group that it is in.
    pub group: Option<usize>,
    /// How many layers lie below it in that group, counting an inner group as one.
    pub rank: usize,
    pub blend: Blend,
    pub opacity: u8,
    pub tileset: u32,
    level: u16,
}

pub(super) struct Frame<'a> {
    pub millis: u16,
    /// By layer, each with its z-index.
    pub cels: BTreeMap<usize, (i16, Cel<'a>)>,
    pub palette: Rc<[Color; 256]>,
}

#[derive(Clone, Copy)]
pub(super) struct Cel<'a> {
    pub position: [i16; 2],
    pub opacity: u8,
    /// In pixels, or in tiles.
    pub size: [u16; 2],
    pub content: Content,
    pub data: &'a [u8],
}

#[derive(Clone, Copy)]
pub(super) enum Content {
    Raw,
    Compressed,
    /// With the masks of a tile's number, and of its flips in x, in y and about the diagonal.
    Tiles([u32; 4]),
}

pub(super) struct Tileset<'a> {
    pub count: u32,
    pub size: [u16; 2],
    pub data: &'a [u8],
}

impl Tileset<'_> {
    /// Once it is inflated.
    pub fn bytes(&self, depth: Depth) -> usize {
        (usize::from(self.size[0]) * usize::from(self.size[1]) * depth as usize).saturating_mul(self.count as usize)
    }
}

/// Deeper than any real file, and shallow enough to draw by recursion.
const GROUP_DEPTH: u16 = 64;

pub(super) fn file(bytes: &[u8]) -> Result<File<'_>> {
    let mut bytes = Bytes(bytes);
    let mut header = Bytes(bytes.take(128)?);
    let frames = header.skip(6)?.u16()?;
    let size = [header.u16()?, header.u16()?].map(u32::from);
    let depth = match header.u16()? {
        8 => Depth::Indexed,
        16 => Depth::Grey,
        32 => Depth::Rgba,
        bits => return Err(damaged(format_args!("its pixels have {bits} bits"))),
    };
    let (flags, default_millis) = (header.u32()?, header.u16()?);
    let mut file = File {
        size,
        depth,
        transparent_slot: header.skip(8)?.u8()?,
        composes_groups: flags & 2 != 0,
        has_layer_opacity: flags & 1 != 0,
        layers: Vec::new(),
        frames: Vec::new(),
        tilesets: BTreeMap::new(),
        tags: Vec::new(),
        pivots: Vec::new(),
        has_profile: false,
        colors_past_slots: Vec::new(),
        frame_count: frames,
        default_millis,
        steps_in_tags: 0,
        has_new_palette: false,
    };
    for _ in 0..frames {
        let frame = file.frame(sized(&mut bytes)?)?;
        file.frames.push(frame);
    }
    Ok(file)
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("the Aseprite file is damaged: {cause}"))
}

/// A frame or chunk, whose length comes first and counts itself.
fn sized<'a>(bytes: &mut Bytes<'a>) -> Result<Bytes<'a>> {
    let len = (bytes.u32()? as usize).wrapping_sub(4);
    bytes.take(len).map(Bytes)
}

fn text(bytes: &mut Bytes<'_>) -> Result<String> {
    let len = bytes.u16()?.into();
    Ok(String::from_utf8_lossy(bytes.take(len)?).into_owned())
}

impl<'a> File<'a> {
    fn frame(&mut self, mut bytes: Bytes<'a>) -> Result<Frame<'a>> {
        let (old_count, millis) = (bytes.skip(2)?.u16()?, bytes.u16()?);
        let millis = if millis == 0 { self.default_millis } else { millis };
        let count = bytes.skip(2)?.u32()?;
        let palette = self.frames.last().map_or_else(|| Rc::new([Color::CLEAR; 256]), |last| Rc::clone(&last.palette));
        let mut frame = Frame { millis, cels: BTreeMap::new(), palette };
        for _ in 0..if count == 0 { old_count.into() } else { count } {
            let mut chunk = sized(&mut bytes)?;
            match chunk.u16()? {
                kind @ (0x0004 | 0x0011) if !self.has_new_palette => {
                    old_palette(chunk, kind == 0x0011, Rc::make_mut(&mut frame.palette))?
                }
                0x2004 => self.layer(chunk)?,
                0x2005 => frame.cels.extend(self.cel(chunk)?),
                0x2007 => self.has_profile = chunk.u16()? == 2,
                0x2018 => self.tags(chunk)?,
                0x2019 => self.palette(chunk, Rc::make_mut(&mut frame.palette))?,
                0x2022 if self.pivots.is_empty() => self.slice(chunk)?,
                0x2023 => self.tileset(chunk)?,
                _ => {}
            }
        }
        Ok(frame)
    }

    fn layer(&mut self, mut chunk: Bytes<'_>) -> Result<()> {
        let (flags, kind, level) = (chunk.u16()?, chunk.u16()?, chunk.u16()?);
        let (blend, opacity) = (chunk.skip(4)?.u16()?, chunk.u8()?);
        let name = text(chunk.skip(3)?)?;
        if level > GROUP_DEPTH {
            return Err(Error::Limit(format!("its groups are past the limit of {GROUP_DEPTH} deep")));
        }
        let last = self.layers.len().checked_sub(1);
        let enclosing = || std::iter::successors(last, |&layer| self.layers[layer].group);
        let group = enclosing().find(|&layer| self.layers[layer].level < level);
        let sibling = enclosing().map(|layer| &self.layers[layer]).find(|layer| layer.group == group);
        let (is_reference, path) = (flags & 64 != 0, group.map_or("", |group| &self.layers[group].path));
        let is_visible = flags & 1 != 0 && !is_reference;
        self.layers.push(Layer {
            path: format!("{path:.256}{}{name:.256}", if group.is_some() { "/" } else { "" }),
            is_visible,
            is_art: kind != 1 && !is_reference,
            shows: is_visible && group.is_none_or(|group| self.layers[group].shows),
            is_background: flags & 8 != 0,
            group,
            rank: sibling.map_or(0, |sibling| sibling.rank + 1),
            blend: Blend::from_number(blend).ok_or_else(|| damaged(format_args!("blend mode {blend} is unknown")))?,
            opacity: if self.has_layer_opacity { opacity } else { 255 },
            tileset: if kind == 2 { chunk.u32()? } else { 0 },
            level,
        });
        Ok(())
    }

    /// The layer, and the z-index and cel. A link to no cel gives none.
    fn cel(&self, mut chunk: Bytes<'a>) -> Result<Option<(usize, (i16, Cel<'a>))>> {
        let layer = usize::from(chunk.u16()?);
        let (position, opacity, kind, z) = ([chunk.i16()?, chunk.i16()?], chunk.u8()?, chunk.u16()?, chunk.i16()?);
        chunk.skip(5)?;
        if kind == 1 {
            let linked = self.frames.get(usize::from(chunk.u16()?)).and_then(|frame| frame.cels.get(&layer));
            return Ok(linked.map(|&(_, cel)| (layer, (z, Cel { position, opacity, ..cel }))));
        }
        let size = [chunk.u16()?, chunk.u16()?];
        let content = match kind {
            0 => Content::Raw,
            2 => Content::Compressed,
            3 if chunk.u16()? == 32 => {
                let masks = [chunk.u32()?, chunk.u32()?, chunk.u32()?, chunk.u32()?];
                chunk.skip(10)?;
                Content::Tiles(masks)
            }
            _ => return Err(damaged("a cel is of an unknown kind")),
        };
        Ok(Some((layer, (z, Cel { position, opacity, size, content, data: chunk.0 }))))
    }

    fn tags(&mut self, mut chunk: Bytes<'_>) -> Result<()> {
        let count = chunk.u16()?;
        chunk.skip(8)?;
        for _ in 0..count {
            let (first, last, direction, passes) = (chunk.u16()?, chunk.u16()?, chunk.u8()?, chunk.u16()?.into());
            // Aseprite keeps a tag that reaches past the end, and plays what there is.
            let frames = u32::from(first)..(u32::from(last) + 1).min(self.frame_count.into());
            self.steps_in_tags += frames.len();
            check_steps(self.steps_in_tags)?;
            let play = Play { reversed: direction & 1 != 0, ping_pong: direction & 2 != 0, passes };
            self.tags.push(Tag { name: text(chunk.skip(10)?)?, frames: frames.collect(), play });
        }
        Ok(())
    }

    fn slice(&mut self, mut chunk: Bytes<'_>) -> Result<()> {
        let (keys, flags) = (chunk.u32()?, chunk.u32()?);
        text(chunk.skip(4)?)?;
        let point =
            |chunk: &mut Bytes<'_>| -> Result<_> { Ok([chunk.u32()?, chunk.u32()?].map(|at| at as i32 as f32)) };
        for _ in (0..keys).take_while(|_| flags & 2 != 0) {
            let (frame, corner) = (chunk.u32()?, point(&mut chunk)?);
            let pivot = point(chunk.skip(if flags & 1 != 0 { 24 } else { 8 })?)?;
            self.pivots.push((frame, [corner[0] + pivot[0], corner[1] + pivot[1]]));
        }
        Ok(())
    }

    fn tileset(&mut self, mut chunk: Bytes<'a>) -> Result<()> {
        let (id, flags, count, size) = (chunk.u32()?, chunk.u32()?, chunk.u32()?, [chunk.u16()?, chunk.u16()?]);
        text(chunk.skip(16)?)?;
        if flags & 2 != 0 {
            chunk.skip(if flags & 1 != 0 { 12 } else { 4 })?;
            self.tilesets.insert(id, Tileset { count, size, data: chunk.0 });
        }
        Ok(())
    }

    fn palette(&mut self, mut chunk: Bytes<'_>, slots: &mut [Color; 256]) -> Result<()> {
        self.has_new_palette = true;
        let (first, last) = (chunk.skip(4)?.u32()? as usize, chunk.u32()? as usize);
        limits::check(last, limits::FRAME_COLORS, "colours in a palette")?;
        chunk.skip(8)?;
        for slot in first..=last {
            let (has_name, color) = (chunk.u16()? & 1 != 0, bytemuck::cast(chunk.array::<4>()?));
            if has_name {
                text(&mut chunk)?;
            }
            match slot.checked_sub(slots.len()) {
                None => slots[slot] = color,
                Some(past) if self.frames.is_empty() => {
                    self.colors_past_slots.resize(self.colors_past_slots.len().max(past + 1), Color::CLEAR);
                    self.colors_past_slots[past] = color;
                }
                Some(_) => {}
            }
        }
        Ok(())
    }
}

fn old_palette(mut chunk: Bytes<'_>, six_bits: bool, palette: &mut [Color; 256]) -> Result<()> {
    let mut slot = 0;
    for _ in 0..chunk.u16()? {
        slot += usize::from(chunk.u8()?);
        // A count of 0 stands for 256.
        for _ in 0..=chunk.u8()?.wrapping_sub(1) {
            let [r, g, b] = chunk.array()?.map(|channel| if six_bits { widen_six_bits(channel) } else { channel });
            if let Some(color) = palette.get_mut(slot) {
                *color = Color::rgba(r, g, b, 255);
            }
            slot += 1;
        }
    }
    Ok(())
}
