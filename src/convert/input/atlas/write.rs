use serde_json::{Value, json};

use crate::convert::input::{
    art::{Art, Cell},
    timeline::Tag,
};

/// A JSON sheet with all that an animated file has besides its pixels, for a PNG of `art.image`
/// beside it. `None` if a PNG alone would do.
pub fn describe(art: &Art) -> Option<String> {
    if art.cells.len() <= 1 && art.animations.is_empty() && art.cells.iter().all(|cell| cell.pivot.is_none()) {
        return None;
    }
    let frame = |(cell, &micros): (&Cell, &u32)| {
        let ([x, y], [w, h]) = (cell.position, cell.size);
        json!({ "frame": { "x": x, "y": y, "w": w, "h": h }, "duration": f64::from(micros) / 1e3 })
    };
    let key = |(frame, cell): (usize, &Cell)| {
        let [x, y] = cell.pivot?;
        Some(json!({ "frame": frame, "bounds": { "x": 0, "y": 0 }, "pivot": { "x": x, "y": y } }))
    };
    let frames: Value = art.cells.iter().zip(&art.timeline.micros).map(frame).collect();
    let keys: Value = art.cells.iter().enumerate().filter_map(key).collect();
    let tags: Value = art.timeline.tags.iter().map(tag).collect();
    let meta = json!({ "frameTags": tags, "slices": [{ "name": "pivot", "keys": keys }] });
    Some(format!("{:#}\n", json!({ "frames": frames, "meta": meta })))
}

fn tag(Tag { name, frames, play }: &Tag) -> Value {
    let direction = match (play.ping_pong, play.reversed) {
        (false, false) => "forward",
        (false, true) => "reverse",
        (true, false) => "pingpong",
        (true, true) => "pingpong_reverse",
    };
    let (from, to) = (frames.first().copied().unwrap_or(0), frames.last().map_or(-1, |&last| i64::from(last)));
    json!({ "name": name, "from": from, "to": to, "direction": direction, "repeat": play.passes })
}
