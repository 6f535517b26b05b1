//! The `animations` of a `[[sheets]]` entry, and the sets of them that entries share.

use super::node::{Fields, Node, Pair, Parsed};
use crate::{Playback, convert::options::Declared, limits, palette::position};

const PLAYBACKS: [(&str, Playback); 3] =
    [("loop", Playback::Loop), ("ping-pong", Playback::PingPong), ("once", Playback::Once)];

/// Each `[animations.NAME]`.
pub(super) struct Sets<'a>(Vec<(&'a str, Vec<Declared>)>);

impl<'a> Sets<'a> {
    pub fn read(top: &Fields<'a>) -> Parsed<Self> {
        let set = |pair: &Pair<'a>| Ok((pair.name, table(&pair.value)?));
        top.pairs("animations")?.iter().map(set).collect::<Parsed<_>>().map(Self)
    }

    /// A table of animations, a set's name, or a list of either.
    pub fn of_entry(&self, node: &Node<'_>) -> Parsed<Vec<Declared>> {
        let item = |item: &Node<'_>| match item.is_text() {
            true => {
                Ok(self.0[item.blame(position("set of animations", item.text()?, &self.0, |set| set.0))?].1.clone())
            }
            false => table(item),
        };
        Ok(node.each(item)?.concat())
    }
}

fn table(node: &Node<'_>) -> Parsed<Vec<Declared>> {
    node.pairs()?.iter().map(animation).collect()
}

fn animation(Pair { name, value, .. }: &Pair<'_>) -> Parsed<Declared> {
    let fields = value.fields(&["frames", "from", "to", "row", "ms", "play"])?;
    let number = |number: &Node<'_>| Ok(number.whole(0..=limits::FRAMES - 1)? as u32);
    let row = fields.read("row", number)?;
    let from = fields.read("from", number)?;
    let (frames, is_whole_row) =
        match (fields.read("frames", |frames| frames.each(number))?, from, fields.read("to", number)?) {
            (Some(frames), None, None) if !frames.is_empty() => (frames, false),
            (None, Some(from), Some(to)) if from <= to => ((from..=to).collect(), false),
            (None, Some(from), Some(to)) => ((to..=from).rev().collect(), false),
            (None, None, None) if row.is_some() => (vec![0], true),
            _ => return Err(value.fault("give either `frames = [0, 1, 2]` or `from = 0, to = 2`, or a whole `row`")),
        };
    let millis = fields.read("ms", |ms| ms.each(|ms| ms.number(0.001..=3.6e6)))?.unwrap_or(vec![100.0]);
    if millis.len() != 1 && millis.len() != frames.len() {
        let each = if is_whole_row {
            "list the frames".into()
        } else {
            format!("one for each of the {} frames", frames.len())
        };
        return Err(fields.require("ms")?.fault(format_args!("give one duration, or {each}")));
    }
    let playback = fields.read("play", |play| play.one_of("way to play", &PLAYBACKS))?.unwrap_or(Playback::Loop);
    let steps = frames.into_iter().zip(millis.iter().cycle().map(|millis| millis / 1e3));
    Ok(Declared { row, is_whole_row, ..Declared::new(name, playback, steps) })
}
