//! The manifest's `[ranges]`, `[fixed]`, `[looks]` and `[schemes]`.

use std::collections::HashSet;

use super::{
    Finder,
    node::{Fields, Node, Pair},
};
use crate::{
    Choice, Color, Palette, Ramp, Range, Result, Scheme,
    convert::input::{read_palette, read_ramps},
    limits,
    palette::{Cycle, default_key, position},
};

pub(super) fn read(top: &Fields<'_>, finder: &mut Finder) -> Result<Palette> {
    let ranges = top.pairs("ranges")?;
    top.table.blame(limits::check(ranges.len(), limits::RANGES, "ranges"))?;
    let mut palette = Palette {
        ranges: ranges.iter().map(|pair| range(pair, finder)).collect::<Result<_>>()?,
        fixed: top.read("fixed", |table| fixed(table, finder))?,
        ..Palette::default()
    };
    for Pair { name, value, .. } in top.pairs("looks")? {
        palette.looks.push((name.into(), choices(&value, &palette)?));
    }
    for Pair { name, value, .. } in top.pairs("schemes")? {
        palette.schemes.push((name.into(), scheme(&value, &palette)?));
    }
    Ok(palette)
}

fn range(pair: &Pair<'_>, finder: &mut Finder) -> Result<Range> {
    let fields = pair.value.fields(&["source", "key", "ramps", "file", "names", "slots", "cycle"])?;
    // A ramp written as one colour stays that until the source ramp is known.
    let mut written = from_image(&fields, finder)?;
    let mut names: HashSet<String> = written.iter().map(|(ramp, _)| ramp.name.clone()).collect();
    for line in fields.pairs("ramps")? {
        if !names.insert(line.name.into()) {
            return Err(line.fault("the image already has a ramp of this name"));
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
    Ok(range)
}

fn check_source(shades: &[Color], node: &Node<'_>, must_be_distinct: bool) -> Result<()> {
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

/// The ramps of `file`, an image with one in each row.
fn from_image<'a>(fields: &Fields<'a>, finder: &mut Finder) -> Result<Vec<(Ramp, Node<'a>)>> {
    let Some(file) = fields.get("file") else {
        return fields
            .get("names")
            .map_or(Ok(Vec::new()), |names| Err(names.fault("`names` names the rows of `file`, which is missing")));
    };
    let rows = file.blame(finder.file(&file.path()?).and_then(|path| read_ramps(&path)))?;
    let list = fields.require("names")?;
    let names = list.each(Node::text)?;
    if names.len() != rows.len() || names.iter().collect::<HashSet<_>>().len() != names.len() {
        return Err(list.fault(format_args!("give a different name for each of the image's {} rows", rows.len())));
    }
    Ok(names.into_iter().zip(rows).map(|(name, colors)| (Ramp { name: name.into(), colors }, list)).collect())
}

/// One colour, a list of them, or `{ file = "...", slots = [...] }`.
fn colors(node: &Node<'_>, finder: &mut Finder) -> Result<Vec<Color>> {
    if !node.is_table() {
        return node.each(Node::color);
    }
    let fields = node.fields(&["file", "slots"])?;
    let all = palette_file(&fields.require("file")?, finder)?;
    let chosen = fields.read("slots", |slots| slots.each(|slot| Ok(all[slot.whole(0..=all.len() - 1)?])))?;
    Ok(chosen.unwrap_or(all))
}

fn palette_file(node: &Node<'_>, finder: &mut Finder) -> Result<Vec<Color>> {
    node.blame(finder.file(&node.path()?).and_then(read_palette))
}

fn cycle(node: &Node<'_>) -> Result<Cycle> {
    let fields = node.fields(&["speed", "blend"])?;
    let speed = fields.require("speed")?.number(-1000.0..=1000.0)? as f32;
    Ok(Cycle { speed, blend: fields.read("blend", Node::boolean)?.unwrap_or(false) })
}

fn fixed(node: &Node<'_>, finder: &mut Finder) -> Result<Vec<Color>> {
    let fields = node.fields(&["colors", "file"])?;
    let mut colors = fields.read("colors", |colors| colors.each(Node::color))?.unwrap_or_default();
    colors.extend(fields.read("file", |file| palette_file(file, finder))?.unwrap_or_default());
    let mut seen = HashSet::new();
    Ok(colors.into_iter().map(Color::opaque).filter(|&color| seen.insert(color)).collect())
}

/// A table of ranges and ramps.
pub(super) fn choices(node: &Node<'_>, palette: &Palette) -> Result<Vec<Choice>> {
    let choice = |pair: &Pair<'_>| {
        let range = palette.range(pair.name).map_err(|error| pair.fault(error))?;
        let ramp = pair.value.blame(range.ramp(pair.value.text()?))?;
        Ok(Choice::ramp(range.name.clone(), ramp.name.clone()))
    };
    node.pairs()?.iter().map(choice).collect()
}

fn scheme(node: &Node<'_>, palette: &Palette) -> Result<Scheme> {
    let fields = node.fields(&["safe", "ramps", "fixed", "simulate"])?;
    let safe = fields.read("safe", |range| range.blame(Scheme::safe(range.blame(palette.range(range.text()?))?)))?;
    let mut scheme = safe.unwrap_or_default();
    for table in fields.pairs("ramps")? {
        let range = palette.range(table.name).map_err(|error| table.fault(error))?;
        for line in table.value.pairs()? {
            range.ramp(line.name).map_err(|error| line.fault(error))?;
            scheme = scheme
                .replace(Choice::ramp(range.name.clone(), line.name.to_owned()), replacement(&line.value, range)?);
        }
    }
    for line in fields.pairs("fixed")? {
        scheme = scheme.replace_fixed(line.name.parse().map_err(|error| line.fault(error))?, line.value.color()?);
    }
    if let Some(vision) = fields.read("simulate", |vision| vision.blame(vision.text()?.parse::<crate::Vision>()))? {
        scheme = scheme.simulate(vision);
    }
    Ok(scheme)
}

/// Another ramp's name, one colour, or a colour for each shade.
fn replacement(node: &Node<'_>, range: &Range) -> Result<Choice> {
    let name = range.name.clone();
    if !node.is_text() {
        let colors = node.each(Node::color)?;
        node.blame(range.check_length(&colors))?;
        return Ok(Choice::colors(name, colors));
    }
    let text = node.text()?;
    match (range.ramp(text), text.parse()) {
        (Ok(ramp), _) => Ok(Choice::ramp(name, ramp.name.clone())),
        (_, Ok(color)) => Ok(Choice::color(name, color)),
        (Err(unknown), Err(not_a_color)) => Err(node.fault(if text.starts_with('#') { not_a_color } else { unknown })),
    }
}
