//! Drawing the layers of each frame.

use std::{borrow::Cow, collections::BTreeMap};

use super::{
    blend::{Blend, multiply},
    parse::{Cel, Content, Depth, File, Frame, Layer, damaged},
};
use crate::{
    Color, Error, Image, Result,
    convert::{
        budget::Room,
        fault::Fault,
        input::art::{Art, Mode},
    },
    limits,
};

pub(super) fn draw(file: &File<'_>, mode: Mode, room: &Room<'_>) -> Result<Art, Fault> {
    let plans: Vec<_> = file.frames.iter().map(|frame| plan(file, frame)).collect::<Result<_>>()?;
    // Linked cels and empty groups cost nothing in the file, so the work has to be counted.
    let work_of = |plan: &Plan<'_>| plan.values().flatten().map(|&(_, cel)| pixels(file, cel)).sum::<usize>();
    limits::check(plans.iter().map(work_of).sum(), limits::SHEET_PIXELS, "pixels in a file's layers")?;

    // At most one frame's cels and canvases are in memory at once, beside the tilesets.
    let tileset_bytes = file.tilesets.values().map(|tileset| tileset.bytes(file.depth)).fold(0, usize::saturating_add);
    let working = (plans.iter().map(work_of).max().unwrap_or_default() + pixels(file, None)) * 4;
    room.take(working + tileset_bytes.min(limits::SHEET_PIXELS))?;
    let mut art = Art::strip(file.frames.iter().map(|_| file.size), room)?;

    let mut painter = Painter { file, mode, tiles: BTreeMap::new(), tile_bytes: 0 };
    for (number, (frame, plan)) in file.frames.iter().zip(&plans).enumerate() {
        art.image.paste(&painter.group(frame, plan, None)?, art.cells[number].position[0], 0);
    }
    Ok(art)
}

/// What to draw into the frame (`None`) and into each group that is composed on its own, from the
/// bottom up: a layer with its cel, or a group without.
type Plan<'a> = BTreeMap<Option<usize>, Vec<(usize, Option<(&'a Layer, &'a Cel<'a>)>)>>;

fn plan<'a>(file: &'a File<'a>, frame: &'a Frame<'a>) -> Result<Plan<'a>> {
    let parent = |layer: usize| file.layers[layer].group.filter(|_| file.composes_groups);
    let mut plan = Plan::new();
    for (&number, (_, cel)) in &frame.cels {
        let layer = file.layers.get(number).ok_or_else(|| damaged("a cel has no layer"))?;
        let mut item = layer.shows.then_some((number, Some((layer, cel))));
        while let Some((number, cel)) = item {
            let siblings = plan.entry(parent(number)).or_default();
            item = parent(number).filter(|_| siblings.is_empty()).map(|group| (group, None));
            siblings.push((number, cel));
        }
    }
    for items in plan.values_mut() {
        items.sort_by_key(|&(layer, _)| {
            let z = frame.cels.get(&layer).map_or(0, |&(z, _)| z);
            // A z-index counts layers, and a group that is composed on its own is one.
            let place = if file.composes_groups { file.layers[layer].rank } else { layer };
            (!file.layers[layer].is_background, place as i64 + i64::from(z), z)
        });
    }
    Ok(plan)
}

fn pixels(file: &File<'_>, cel: Option<(&Layer, &Cel<'_>)>) -> usize {
    let area = |[width, height]: [u16; 2]| usize::from(width) * usize::from(height);
    let canvas = file.size[0] as usize * file.size[1] as usize;
    match cel {
        None => canvas,
        Some((_, Cel { size, content: Content::Tiles(_), .. })) => area(*size) + canvas,
        Some((_, cel)) => area(cel.size),
    }
}

struct Painter<'a> {
    file: &'a File<'a>,
    mode: Mode,
    /// The tilesets inflated so far.
    tiles: BTreeMap<u32, Vec<u8>>,
    tile_bytes: usize,
}

impl Painter<'_> {
    fn group(&mut self, frame: &Frame<'_>, plan: &Plan<'_>, group: Option<usize>) -> Result<Image> {
        let mut canvas = Image::try_new(self.file.size[0], self.file.size[1])?;
        for &(number, cel) in plan.get(&group).into_iter().flatten() {
            if let Some((layer, cel)) = cel {
                self.cel(frame, layer, cel, &mut canvas)?;
                continue;
            }
            let (inner, layer) = (self.group(frame, plan, Some(number))?, &self.file.layers[number]);
            for (below, &above) in canvas.pixels_mut().iter_mut().zip(inner.pixels()) {
                *below = layer_pixel(self.mode, layer.blend, layer.opacity, *below, above)?;
            }
        }
        Ok(canvas)
    }

    fn cel(&mut self, frame: &Frame<'_>, layer: &Layer, cel: &Cel<'_>, canvas: &mut Image) -> Result<()> {
        let (file, mode) = (self.file, self.mode);
        let [width, height] = cel.size.map(usize::from);
        let color = |data: &[u8], at: usize| match file.depth {
            Depth::Rgba => bytemuck::cast(data.as_chunks::<4>().0[at]),
            Depth::Grey => Color::rgba(data[at * 2], data[at * 2], data[at * 2], data[at * 2 + 1]),
            Depth::Indexed if data[at] == file.transparent_slot && !layer.is_background => Color::CLEAR,
            Depth::Indexed if mode == Mode::Slots => {
                Color::rgba(data[at], 0, 0, frame.palette[usize::from(data[at])].a)
            }
            Depth::Indexed => frame.palette[usize::from(data[at])],
        };
        let mut paint = |size: [usize; 2], pixel: &dyn Fn(usize, usize) -> Color| {
            let [xs, ys] = [0, 1].map(|axis| {
                let start = i64::from(cel.position[axis]);
                (start.max(0)..(start + size[axis] as i64).min(file.size[axis].into()))
                    .map(move |at| (at as u32, (at - start) as usize))
            });
            let opacity = multiply(cel.opacity.into(), layer.opacity.into()) as u8;
            for ((x, from_left), (y, from_top)) in ys.flat_map(|y| xs.clone().map(move |x| (x, y))) {
                canvas[(x, y)] = layer_pixel(mode, layer.blend, opacity, canvas[(x, y)], pixel(from_left, from_top))?;
            }
            Ok(())
        };

        let Content::Tiles([number_mask, flip_x, flip_y, flip_diagonal]) = cel.content else {
            let len = width * height * file.depth as usize;
            let data = match cel.content {
                Content::Raw => Cow::from(cel.data.get(..len).ok_or_else(|| damaged("a cel is cut short"))?),
                _ => inflate(cel.data, len)?.into(),
            };
            return paint([width, height], &|x, y| color(&data, y * width + x));
        };
        let tileset =
            file.tilesets.get(&layer.tileset).ok_or_else(|| Error::input("a tilemap's tileset is not in the file"))?;
        let [tile_width, tile_height] = tileset.size.map(usize::from);
        if !self.tiles.contains_key(&layer.tileset) {
            let len = tileset.bytes(file.depth);
            self.tile_bytes = self.tile_bytes.saturating_add(len);
            limits::check(self.tile_bytes, limits::SHEET_PIXELS, "bytes in a file's tilesets")?;
            self.tiles.insert(layer.tileset, inflate(tileset.data, len)?);
        }
        let (map, tiles) = (inflate(cel.data, width * height * 4)?, &self.tiles[&layer.tileset]);
        paint([width * tile_width, height * tile_height], &|x, y| {
            let tile = u32::from_le_bytes(map.as_chunks().0[y / tile_height * width + x / tile_width]);
            let mirrored =
                |at: usize, side: usize, mask: u32| if tile & mask == 0 { at % side } else { side - 1 - at % side };
            let (x, y) = (mirrored(x, tile_width, flip_x), mirrored(y, tile_height, flip_y));
            let (x, y) = if tile & flip_diagonal == 0 { (x, y) } else { (y, x) };
            match tile & number_mask {
                number if number < tileset.count && x < tile_width && y < tile_height => {
                    color(tiles, (number as usize * tile_height + y) * tile_width + x)
                }
                _ => Color::CLEAR,
            }
        })
    }
}

#[inline]
fn layer_pixel(mode: Mode, blend: Blend, opacity: u8, below: Color, above: Color) -> Result<Color> {
    let above = above.with_alpha(multiply(above.a.into(), opacity.into()) as u8);
    if above.a == 0 {
        return Ok(below);
    }
    if mode == Mode::Slots && blend != Blend::Normal && below.a != 0 {
        return Err(Error::input("a blend mode makes colours that have no slot, so it cannot be `indexed = true`"));
    }
    mode.layer(below, above, |below, above| blend.apply(below, above))
}

fn inflate(data: &[u8], len: usize) -> Result<Vec<u8>> {
    let bytes =
        miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(data, len).ok().filter(|bytes| bytes.len() == len);
    bytes.ok_or_else(|| damaged("some pixels do not decompress to their stated size"))
}
