//! The manifest's `[[sheets]]`.

use std::ops::Range;

use super::{
    animations::Sets,
    document::Mistake,
    mask,
    node::{Fields, Node, Pair, Parsed},
    palette::Names,
};
use crate::{
    Palette, Result,
    convert::{input::Transparent, options::SheetOptions},
    limits,
};

/// One `[[sheets]]` table.
pub(in crate::convert) struct Entry {
    pub files: Vec<Pattern>,
    pub exclude: Vec<Pattern>,
    pub options: SheetOptions,
    /// Where each of its masks is written.
    pub(super) mask_spans: Vec<Range<usize>>,
}

pub(in crate::convert) struct Pattern {
    pub text: String,
    pub(super) span: Range<usize>,
}

impl Pattern {
    pub(super) fn blame<T>(&self, outcome: Result<T>) -> Parsed<T> {
        outcome.map_err(|cause| Mistake { span: self.span.clone(), cause })
    }
}

pub(super) fn read(top: &Fields<'_>, palette: &Palette) -> Parsed<Vec<Entry>> {
    let (names, sets) = (Names::of(palette), Sets::read(top)?);
    Ok(top.read("sheets", |sheets| sheets.each(|table| entry(table, &names, &sets)))?.unwrap_or_default())
}

fn entry(table: &Node<'_>, names: &Names<'_>, sets: &Sets<'_>) -> Parsed<Entry> {
    let fields = table.fields(&[
        "files",
        "exclude",
        "grid",
        "margin",
        "spacing",
        "rects",
        "sequence",
        "transparent",
        "pivot",
        "ranges",
        "look",
        "indexed",
        "mask",
        "layers",
        "split_layers",
        "animations",
    ])?;
    let patterns = |list: &Node<'_>| list.each(|item| Ok(Pattern { text: item.path()?, span: item.0.span() }));
    let (options, files) = (options(&fields, names, sets)?, fields.require("files")?);
    if files.items().is_empty() {
        return Err(files.fault("list at least one file or pattern"));
    }
    let mask_spans = fields.read("mask", |masks| masks.each(|mask| Ok(mask.0.span())))?.unwrap_or_default();
    Ok(Entry {
        files: patterns(&files)?,
        exclude: fields.read("exclude", patterns)?.unwrap_or_default(),
        options,
        mask_spans,
    })
}

fn options(fields: &Fields<'_>, names: &Names<'_>, sets: &Sets<'_>) -> Parsed<SheetOptions> {
    let side = limits::IMAGE_SIDE as f64 - 1.0;
    let range = |name: &Node<'_>| Ok(name.blame(names.range(name.text()?))?.name.clone());
    let look = |look: &Node<'_>| match look.is_table() {
        true => Ok(names.choices(look)?.into_iter().collect()),
        false => look.blame(names.look(look.text()?)),
    };
    let transparent = |key: &Node<'_>| match key.is_text() {
        true => key.color().map(Transparent::Color),
        false => key.whole(0..=255).map(|slot| Transparent::Slot(slot as u8)),
    };
    match (fields.get("grid"), fields.get("margin").or(fields.get("spacing")), fields.get("rects")) {
        (None, Some(gap), _) => return Err(gap.fault("this describes `grid`, which is missing")),
        (Some(grid), _, Some(_)) => return Err(grid.fault("give either `grid` or `rects`")),
        _ => {}
    }
    let options = SheetOptions {
        margin: fields.read("margin", |margin| gaps(margin, "[left, top, right, bottom]"))?.unwrap_or_default(),
        spacing: fields.read("spacing", |spacing| gaps(spacing, "[x, y]"))?.unwrap_or_default(),
        rects: fields.pairs("rects")?.iter().map(rect).collect::<Parsed<_>>()?,
        transparent: fields.read("transparent", transparent)?,
        sequence: fields.flag("sequence")?,
        grid: fields.read("grid", |grid| grid.two(|side| Ok(side.whole(1..=limits::IMAGE_SIDE)? as u32)))?,
        pivot: fields.read("pivot", |pivot| pivot.two(|at| Ok(at.number(-side..=side)? as f32)))?,
        ranges: fields.read("ranges", |ranges| ranges.each(range))?,
        look: fields.read("look", look)?.unwrap_or_default(),
        indexed: fields.flag("indexed")?,
        masks: fields.read("mask", |masks| mask::read(masks, names))?.unwrap_or_default(),
        layers: fields.read("layers", |layers| layers.each(|name| name.text().map(String::from)))?.unwrap_or_default(),
        split_layers: fields.flag("split_layers")?,
        animations: Vec::new(),
    };
    let animations = fields.read("animations", |animations| sets.of_entry(animations))?;
    Ok(animations.into_iter().flatten().fold(options, SheetOptions::declare))
}

fn pixels(list: &Node<'_>) -> Parsed<Vec<u32>> {
    list.each(|length| Ok(length.whole(0..=limits::IMAGE_SIDE)? as u32))
}

fn gaps<const N: usize>(list: &Node<'_>, form: &str) -> Parsed<[u32; N]> {
    match pixels(list)?[..] {
        [all] => Ok([all; N]),
        ref each => each.try_into().map_err(|_| list.fault(format_args!("expected one number, or {form}"))),
    }
}

fn rect(Pair { name, value, .. }: &Pair<'_>) -> Parsed<(String, [u32; 4])> {
    match pixels(value)?[..] {
        [x, y, width, height] if width > 0 && height > 0 => Ok((name.to_string(), [x, y, width, height])),
        _ => Err(value.fault("expected [x, y, width, height], with a width and height of 1 or more")),
    }
}
