//! The manifest's `[[sheets]]`.

use super::{
    Finder,
    node::{Fields, Node, Pair},
    palette::choices,
};
use crate::{
    Error, Palette, Playback, Result,
    convert::{
        Converter, HashMap, SheetOptions,
        converter::{Origin, Source},
    },
    limits,
};

pub(super) fn read(top: &Fields<'_>, finder: &mut Finder, converter: &mut Converter) -> Result<()> {
    let entries = top.get("sheets").map(|sheets| sheets.items()).unwrap_or_default();
    if entries.is_empty() {
        return Err(top.table.fault("the manifest needs a [[sheets]] entry, with `files = [\"*.png\"]` or the like"));
    }
    // For each file, the entry and the pattern that took it.
    let mut taken: HashMap<String, (usize, Node<'_>)> = HashMap::default();
    for (number, entry) in entries.iter().enumerate() {
        let fields = entry.fields(&["files", "exclude", "grid", "pivot", "ranges", "look", "indexed", "animations"])?;
        converter.options.push(options(&fields, &converter.palette)?);

        let mut excluded = std::collections::HashSet::new();
        for pattern in fields.get("exclude").iter().flat_map(Node::items) {
            excluded.extend(pattern.blame(finder.matches(&pattern.path()?))?.into_iter().map(|found| found.name));
        }
        let patterns = fields.require("files")?;
        if patterns.items().is_empty() {
            return Err(patterns.fault("list at least one file or pattern"));
        }
        for pattern in patterns.items() {
            for found in pattern
                .blame(finder.require(&pattern.path()?))?
                .into_iter()
                .filter(|found| !excluded.contains(&found.name))
            {
                match taken.insert(found.name.clone(), (number, pattern)) {
                    None => converter.sources.push(Source {
                        name: found.name,
                        origin: Origin::File(found.path),
                        options: number,
                    }),
                    Some((first, _)) if converter.options[first] == converter.options[number] => {}
                    Some((_, first)) => {
                        return Err(pattern.fault(format_args!(
                            "{} is also matched on line {}, with other options; add it to `exclude` in one of the two entries",
                            found.name,
                            first.line()
                        )));
                    }
                }
            }
            pattern.blame(limits::check(converter.sources.len(), limits::FRAMES, "frames in a pack"))?;
        }
    }
    Ok(())
}

fn options(fields: &Fields<'_>, palette: &Palette) -> Result<SheetOptions> {
    let side = limits::IMAGE_SIDE as f64 - 1.0;
    let range = |name: &Node<'_>| Ok(name.blame(palette.range(name.text()?))?.name.clone());
    let look = |look: &Node<'_>| match look.is_table() {
        true => Ok(choices(look, palette)?.into_iter().collect()),
        false => look.blame(palette.look(look.text()?)),
    };
    let options = SheetOptions {
        grid: fields.read("grid", |grid| grid.two(|side| Ok(side.whole(1..=limits::IMAGE_SIDE)? as u32)))?,
        pivot: fields.read("pivot", |pivot| pivot.two(|at| Ok(at.number(-side..=side)? as f32)))?,
        ranges: fields.read("ranges", |ranges| ranges.each(range))?,
        look: fields.read("look", look)?.unwrap_or_default(),
        indexed: fields.read("indexed", Node::boolean)?.unwrap_or(false),
        animations: Vec::new(),
    };
    fields.pairs("animations")?.iter().try_fold(options, animation)
}

fn animation(options: SheetOptions, Pair { name, value, .. }: &Pair<'_>) -> Result<SheetOptions> {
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
    let playback = fields.read("play", |play| {
        let name = play.text()?;
        let found = PLAYBACKS.iter().find(|(known, _)| *known == name).map(|&(_, playback)| playback);
        found.ok_or_else(|| play.fault(Error::unknown("way to play", name, PLAYBACKS.map(|(known, _)| known))))
    })?;
    let steps = frames.into_iter().zip(millis.iter().cycle().map(|millis| millis / 1e3));
    Ok(options.animation(name, playback.unwrap_or(Playback::Loop), steps))
}
