//! The manifest's `[[sheets]]`.

use std::ops::Range;

use super::{
    document::Mistake,
    mask,
    node::{Fields, Node, Pair, Parsed},
    palette::Names,
};
use crate::{
    Palette, Playback, Result,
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
    let names = Names::of(palette);
    Ok(top.read("sheets", |sheets| sheets.each(|table| entry(table, &names)))?.unwrap_or_default())
}

fn entry(table: &Node<'_>, names: &Names<'_>) -> Parsed<Entry> {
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
        "animations",
    ])?;
    let patterns = |list: &Node<'_>| list.each(|item| Ok(Pattern { text: item.path()?, span: item.0.span() }));
    let (options, files) = (options(&fields, names)?, fields.require("files")?);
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

fn options(fields: &Fields<'_>, names: &Names<'_>) -> Parsed<SheetOptions> {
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
        animations: Vec::new(),
    };
    fields.pairs("animations")?.iter().try_fold(options, animation)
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

fn animation(options: SheetOptions, Pair { name, value, .. }: &Pair<'_>) -> Parsed<SheetOptions> {
    const PLAYBACKS: [(&str, Playback); 3] =
        [("loop", Playback::Loop), ("ping-pong", Playback::PingPong), ("once", Playback::Once)];
    let fields = value.fields(&["frames", "from", "to", "ms", "play"])?;
    let frame = |frame: &Node<'_>| Ok(frame.whole(0..=limits::FRAMES - 1)? as u32);
    let frames = match (
        fields.read("frames", |frames| frames.each(frame))?,
        fields.read("from", frame)?,
        fields.read("to", frame)?,
    ) {
        (Some(frames), None, None) if !frames.is_empty() => frames,
        (None, Some(from), Some(to)) if from <= to => (from..=to).collect(),
        (None, Some(from), Some(to)) => (to..=from).rev().collect(),
        _ => return Err(value.fault("give either `frames = [0, 1, 2]` or `from = 0, to = 2`")),
    };
    let millis = fields.read("ms", |ms| ms.each(|ms| ms.number(0.001..=3.6e6)))?.unwrap_or(vec![100.0]);
    if millis.len() != 1 && millis.len() != frames.len() {
        return Err(fields
            .require("ms")?
            .fault(format_args!("give one duration, or one for each of the {} frames", frames.len())));
    }
    let playback = fields.read("play", |play| play.one_of("way to play", &PLAYBACKS))?;
    let steps = frames.into_iter().zip(millis.iter().cycle().map(|millis| millis / 1e3));
    Ok(options.animation(name, playback.unwrap_or(Playback::Loop), steps))
}
