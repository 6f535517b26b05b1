//! The `mask` key of a `[[sheets]]` entry.

use super::{
    node::{Node, Parsed},
    palette::Names,
};
use crate::{
    convert::mask::{Likeness, Mask, MaskMode},
    limits,
};

const MODES: [(&str, MaskMode); 3] =
    [("luma", MaskMode::Luma), ("multiply", MaskMode::Multiply), ("layer", MaskMode::Layer)];

/// One mask, or a list of them.
pub(super) fn read(node: &Node<'_>, names: &Names<'_>) -> Parsed<Vec<Mask>> {
    let masks = node.each(|table| mask(table, names))?;
    node.blame(limits::check(masks.len(), limits::MASKS, "masks on a sheet"))?;
    Ok(masks)
}

fn mask(table: &Node<'_>, names: &Names<'_>) -> Parsed<Mask> {
    let fields = table.fields(&["range", "file", "mode", "like"])?;
    let range = fields.require("range")?;
    let range = range.blame(names.range(range.text()?))?.name();
    match (fields.get("file"), fields.get("mode"), fields.get("like")) {
        (Some(file), Some(mode), None) => Ok(Mask::file(range, file.path()?, mode.one_of("mode", &MODES)?)),
        (Some(_), None, None) => Err(table.fault("`mode` is missing; it is `luma`, `multiply` or `layer`")),
        (None, None, Some(like)) => {
            like.blame(Likeness::to(like.color()?))?;
            Ok(Mask::like(range, like.color()?))
        }
        _ => Err(table.fault("give either `file` and `mode`, or `like`")),
    }
}
