//! The manifest's palette: its ranges, `[fixed]`, `[looks]` and `[schemes]`.

use foldhash::{HashMap, HashSet};

use super::{
    node::{Fields, Node, Pair, Parsed},
    range::{self, ImageRange, palette_file},
};
use crate::{
    Choice, Color, Look, Palette, Range, Result, Scheme,
    convert::{beside::Beside, files::Finder},
    limits,
};

pub(super) fn read(top: &Fields<'_>, finder: &mut Finder) -> Parsed<(Palette, Vec<ImageRange>, Vec<Beside>)> {
    let tables = top.pairs("ranges")?;
    top.table.blame(limits::check(tables.len(), limits::RANGES, "ranges"))?;
    let (mut palette, mut image_ranges, mut besides) = (Palette::default(), Vec::new(), Vec::new());
    for table in &tables {
        if let Some((range, beside)) = range::read_per_sheet(table, palette.ranges.len())? {
            palette.ranges.push(range);
            besides.push(beside);
            continue;
        }
        let (range, image) = range::read(table, finder)?;
        palette.ranges.push(range);
        image_ranges.extend(image);
    }
    palette.fixed = top.read("fixed", |table| fixed(table, finder))?;

    let (names, mut looks, mut schemes) = (Names::of(&palette), Vec::new(), Vec::new());
    for Pair { name, value, .. } in top.pairs("looks")? {
        looks.push((name.into(), names.choices(&value)?));
    }
    for Pair { name, value, .. } in top.pairs("schemes")? {
        schemes.push((name.into(), scheme(&value, &palette)?));
    }
    Ok((Palette { looks, schemes, ..palette }, image_ranges, besides))
}

/// A palette's ranges and looks by name, for manifests that have thousands.
pub(super) struct Names<'a> {
    palette: &'a Palette,
    ranges: HashMap<&'a str, &'a Range>,
    looks: HashMap<&'a str, Look>,
}

impl<'a> Names<'a> {
    pub fn of(palette: &'a Palette) -> Self {
        let ranges = palette.ranges.iter().map(|range| (range.name(), range)).collect();
        Self { palette, ranges, looks: palette.looks().collect() }
    }

    pub fn range(&self, name: &str) -> Result<&'a Range> {
        self.ranges.get(name).copied().map_or_else(|| self.palette.range(name), Ok)
    }

    pub fn look(&self, name: &str) -> Result<Look> {
        self.looks.get(name).cloned().map_or_else(|| self.palette.look(name), Ok)
    }

    /// A table of ranges and ramps.
    pub fn choices(&self, node: &Node<'_>) -> Parsed<Vec<Choice>> {
        let choice = |pair: &Pair<'_>| {
            let range = pair.blame(self.range(pair.name))?;
            pair.value.blame(choice_of(range, pair.value.text()?))
        };
        node.pairs()?.iter().map(choice).collect()
    }
}

/// The ramps of a range that is per sheet are not known until the sheets are.
fn choice_of(range: &Range, ramp: &str) -> Result<Choice> {
    if !range.is_per_sheet() {
        range.ramp(ramp)?;
    }
    Ok(Choice::ramp(range.name.clone(), ramp.to_owned()))
}

fn fixed(node: &Node<'_>, finder: &mut Finder) -> Parsed<Vec<Color>> {
    let fields = node.fields(&["colors", "file"])?;
    let mut colors = fields.read("colors", |colors| colors.each(Node::color))?.unwrap_or_default();
    colors.extend(fields.read("file", |file| palette_file(file, finder))?.into_iter().flatten().flatten());
    let mut seen = HashSet::default();
    Ok(colors.into_iter().map(Color::opaque).filter(|&color| seen.insert(color)).collect())
}

fn scheme(node: &Node<'_>, palette: &Palette) -> Parsed<Scheme> {
    let fields = node.fields(&["safe", "ramps", "fixed", "simulate"])?;
    let safe = fields.read("safe", |range| range.blame(Scheme::safe(range.blame(palette.range(range.text()?))?)))?;
    let mut scheme = safe.unwrap_or_default();
    for table in fields.pairs("ramps")? {
        let range = table.blame(palette.range(table.name))?;
        for line in table.value.pairs()? {
            scheme = scheme.replace(line.blame(choice_of(range, line.name))?, replacement(&line.value, range)?);
        }
    }
    for line in fields.pairs("fixed")? {
        scheme = scheme.replace_fixed(line.blame(line.name.parse())?, line.value.color()?);
    }
    if let Some(vision) = fields.read("simulate", |vision| vision.blame(vision.text()?.parse::<crate::Vision>()))? {
        scheme = scheme.simulate(vision);
    }
    Ok(scheme)
}

/// Another ramp's name, one colour, or a colour for each shade.
fn replacement(node: &Node<'_>, range: &Range) -> Parsed<Choice> {
    let name = range.name.clone();
    if !node.is_text() {
        let colors = node.each(Node::color)?;
        node.blame(range.check_length(&colors))?;
        return Ok(Choice::colors(name, colors));
    }
    let text = node.text()?;
    match (choice_of(range, text), text.parse()) {
        (Ok(choice), _) if !(range.is_per_sheet() && text.starts_with('#')) => Ok(choice),
        (Ok(_), Err(not_a_color)) => Err(node.fault(not_a_color)),
        (_, Ok(color)) => Ok(Choice::color(name, color)),
        (Err(unknown), Err(not_a_color)) => Err(node.fault(if text.starts_with('#') { not_a_color } else { unknown })),
    }
}
