//! The manifest's `[ranges.NAME]`.

use std::{collections::HashSet, path::PathBuf};

use super::node::{Fields, Node, Pair, Parsed};
use crate::{
    Color, Error, Ramp, Range,
    convert::{
        beside::Beside,
        files::Finder,
        input::{Slots, read_ramps, read_slots},
    },
    limits,
    palette::{Cycle, default_key, position},
};

/// A range whose ramps are the rows of an image, which may have been meant as columns.
#[derive(Clone, Debug)]
pub(in crate::convert) struct ImageRange {
    pub range: String,
    pub file: PathBuf,
    pub first_column: Vec<Color>,
}

/// A ramp, and where the manifest has it.
type Written<'a> = (Ramp, Node<'a>);

/// A range with `beside`, which has no colours of its own, or `None` for any other.
pub(super) fn read_per_sheet(pair: &Pair<'_>, number: usize) -> Parsed<Option<(Range, Beside)>> {
    if pair.value.pairs()?.iter().all(|line| line.name != "beside") {
        return Ok(None);
    }
    let fields = pair.value.fields(&["source", "beside", "reverse"])?;
    let ramps = vec![Ramp { name: fields.require("source")?.text()?.into(), colors: Vec::new() }];
    let range = Range { name: pair.name.into(), ramps, source: 0, key: 0, cycle: None, slots: Vec::new() };
    Ok(Some((
        range,
        Beside { range: number, pattern: fields.require("beside")?.path()?, reverse: fields.flag("reverse")? },
    )))
}

pub(super) fn read(pair: &Pair<'_>, finder: &mut Finder) -> Parsed<(Range, Option<ImageRange>)> {
    let fields =
        pair.value.fields(&["source", "key", "ramps", "file", "names", "columns", "slots", "cycle", "beside"])?;
    // A ramp written as one colour stays that until the source ramp is known.
    let (mut written, image) = from_image(pair.name, &fields, finder)?;
    let mut names: HashSet<String> = written.iter().map(|(ramp, _)| ramp.name.clone()).collect();
    for line in fields.pairs("ramps")? {
        if !names.insert(line.name.into()) {
            return line.blame(Err(Error::input("the image already has a ramp of this name")));
        }
        written.push((Ramp { name: line.name.into(), colors: colors(&line.value, finder)? }, line.value));
    }
    pair.value.blame(limits::check(written.len(), limits::RAMPS, "ramps in a range"))?;

    let source_name = fields.require("source")?;
    let source = source_name.blame(position("ramp", source_name.text()?, &written, |(ramp, _)| &ramp.name))?;
    let (Ramp { colors: shades, .. }, source_node) = &written[source];
    let slots = fields.read("slots", |slots| slots.each(|slot| Ok(slot.whole(0..=255)? as u8)))?.unwrap_or_default();
    check_source(shades, source_node, slots.is_empty())?;
    if fields.get("slots").is_some()
        && (slots.len() != shades.len() || slots.iter().collect::<HashSet<_>>().len() != slots.len())
    {
        return Err(fields
            .require("slots")?
            .fault(format_args!("give a different slot for each of the {} shades", shades.len())));
    }
    let mut range = Range {
        name: pair.name.into(),
        source: source as u16,
        key: fields.read("key", |key| key.whole(0..=shades.len() - 1))?.unwrap_or_else(|| default_key(shades)) as u16,
        cycle: fields.read("cycle", cycle)?,
        slots,
        ramps: written.iter().map(|(ramp, _)| ramp.clone()).collect(),
    };
    pair.value.blame(limits::check(
        written.len() * shades.len(),
        limits::CATALOG_BYTES / 4,
        "colours in a range's ramps",
    ))?;
    for (number, (ramp, node)) in written.iter().enumerate() {
        match ramp.colors[..] {
            [color] if node.is_text() && number != source => range.ramps[number].colors = range.generate(color),
            _ => node.blame(range.check_length(&ramp.colors))?,
        }
    }
    Ok((range, image))
}

fn check_source(shades: &[Color], node: &Node<'_>, must_be_distinct: bool) -> Parsed<()> {
    node.blame(limits::check(shades.len(), limits::SHADES, "shades in a range"))?;
    if shades.is_empty() {
        return Err(node.fault("the source ramp needs the colours that the art is drawn in"));
    }
    let mut seen = HashSet::new();
    for (shade, color) in shades.iter().enumerate() {
        let at = || node.items().get(shade).copied().unwrap_or(*node);
        if color.a != 255 {
            return Err(at().fault(format_args!(
                "the source ramp must be opaque, and {color} is not; pixels keep their own alpha"
            )));
        }
        if !seen.insert(color) && must_be_distinct {
            return Err(
                at().fault(format_args!("the source ramp has {color} twice, so its pixels could be either shade"))
            );
        }
    }
    Ok(())
}

/// The ramps of `file`, an image with one in each row or column.
fn from_image<'a>(
    range: &str,
    fields: &Fields<'a>,
    finder: &mut Finder,
) -> Parsed<(Vec<Written<'a>>, Option<ImageRange>)> {
    let Some(file) = fields.get("file") else {
        return match fields.get("names").or(fields.get("columns")) {
            Some(key) => Err(key.fault("this describes `file`, which is missing")),
            None => Ok((Vec::new(), None)),
        };
    };
    let path = file.blame(finder.file(&file.path()?))?;
    let [rows, columns] = file.blame(read_ramps(&path))?;
    let (ramps, crosswise, kind, other) = match fields.flag("columns")? {
        true => (columns, rows, "columns", "leave out `columns`"),
        false => (rows, columns, "rows", "set `columns = true`"),
    };
    let list = fields.require("names")?;
    let names = list.each(Node::text)?;
    if names.len() != ramps.len() || names.iter().collect::<HashSet<_>>().len() != names.len() {
        let fits_crosswise = names.len() == crosswise.len() && names.len() != ramps.len();
        let advice = if fits_crosswise { format!(", or {other}") } else { String::new() };
        return Err(
            list.fault(format_args!("give a different name for each of the image's {} {kind}{advice}", ramps.len()))
        );
    }
    let first_column = crosswise.into_iter().next().filter(|_| kind == "rows").unwrap_or_default();
    let written = names.into_iter().zip(ramps).map(|(name, colors)| (Ramp { name: name.into(), colors }, list));
    Ok((written.collect(), Some(ImageRange { range: range.into(), file: path, first_column })))
}

/// One colour, a list of them, or `{ file = "...", reverse = true, slots = [...] }`.
fn colors(node: &Node<'_>, finder: &mut Finder) -> Parsed<Vec<Color>> {
    if !node.is_table() {
        return node.each(Node::color);
    }
    let fields = node.fields(&["file", "reverse", "slots"])?;
    let mut all = palette_file(&fields.require("file")?, finder)?;
    if fields.flag("reverse")? {
        all.reverse();
    }
    let Some(slots) = fields.read("slots", |slots| slots.each(|slot| slot.whole(0..=all.len() - 1)))? else {
        return Ok(all.into_iter().flatten().collect());
    };
    if fields.get("reverse").is_none() && is_back_to_front(&all, &slots) {
        return Err(node.fault(
            "these slots hold only filler, and the file's colours are at its end. If it is stored last slot first, \
             add `reverse = true`, and if not, `reverse = false`",
        ));
    }
    Ok(slots.into_iter().map(|slot| all[slot].unwrap_or(Color::CLEAR)).collect())
}

/// Whether a full palette is blank as far as the last of `slots`, while they have colours counting from its end.
fn is_back_to_front(all: &Slots, slots: &[usize]) -> bool {
    let Some(&last) = slots.iter().max().filter(|_| all.len() == 256) else { return false };
    all[..=last.max(2)].iter().all(|&color| color == all[0]) && slots.iter().any(|slot| all[255 - slot] != all[0])
}

pub(super) fn palette_file(node: &Node<'_>, finder: &mut Finder) -> Parsed<Slots> {
    node.blame(finder.file(&node.path()?).and_then(|path| read_slots(&path)))
}

fn cycle(node: &Node<'_>) -> Parsed<Cycle> {
    let fields = node.fields(&["speed", "blend"])?;
    let speed = fields.require("speed")?.number(-1000.0..=1000.0)? as f32;
    Ok(Cycle { speed, blend: fields.flag("blend")? })
}
