//! The JSON beside an atlas's pages.

use serde_json::{Map, Value, json};

use crate::{
    Animation, Frame, Pack, Playback, Result, Sheet,
    atlas::{Atlas, PaletteImage, Part},
    convert::output::stamp,
};

pub(super) fn page_name(page: usize) -> String {
    format!("atlas-{page}")
}

/// A file for each page, as PixiJS reads them, and `atlas.json` with them all, as Phaser does.
pub(super) fn frames(pack: &Pack, atlas: &Atlas) -> Result<Vec<(String, Value)>> {
    let mut pages = vec![(Map::new(), Map::new()); atlas.pages().len()];
    let mut anims = Vec::new();
    for (id, sheet) in pack.sheets() {
        for (frame, number) in sheet.frames.iter().zip(0..) {
            let (name, parts) = (frame_name(sheet, number), atlas.parts(id.frame(number))?);
            for (place, part) in parts.iter().enumerate() {
                let name = if place == 0 { name.clone() } else { format!("{name}#{place}") };
                pages[part.page].0.insert(name, describe(frame, part));
            }
        }
        for animation in sheet.animations.iter().filter(|animation| !animation.steps.is_empty()) {
            let key = format!("{}/{}", sheet.name, animation.name);
            let page_of = |frame: u32| atlas.parts(id.frame(frame)).map_or(0, |parts| parts[0].page);
            let page = page_of(animation.steps[0].frame);
            // PixiJS looks for an animation's frames only on its own page.
            if animation.steps.iter().all(|step| page_of(step.frame) == page) {
                pages[page]
                    .1
                    .insert(key.clone(), animation.period().map(|step| frame_name(sheet, step.frame)).collect());
            }
            anims.push(for_phaser(&key, sheet, animation));
        }
    }

    let (mut files, mut textures) = (Vec::new(), Vec::new());
    for (page, ((frames, animations), image)) in pages.into_iter().zip(atlas.pages()).enumerate() {
        let (file, size) = (page_name(page) + ".png", json!({ "w": image.width(), "h": image.height() }));
        let named = |(name, frame): (&String, &Value)| {
            let mut frame = frame.clone();
            frame["filename"] = json!(name);
            frame
        };
        textures.push(json!({ "image": file, "size": size, "frames": Value::from_iter(frames.iter().map(named)) }));
        let others = (1..atlas.pages().len()).filter(|_| page == 0).map(|other| page_name(other) + ".json");
        let meta = json!({ "image": file, "size": size, "scale": 1, "related_multi_packs": Value::from_iter(others) });
        let all = json!({ "generator": stamp::BLANK, "frames": frames, "animations": animations, "meta": meta });
        files.push((page_name(page) + ".json", all));
    }
    files.push(("atlas.json".into(), json!({ "generator": stamp::BLANK, "textures": textures, "anims": anims })));
    Ok(files)
}

fn frame_name(sheet: &Sheet, number: u32) -> String {
    match sheet.frame_names.get(number as usize) {
        Some(name) => format!("{}/{name}", sheet.name),
        None => format!("{}/{number}", sheet.name),
    }
}

fn describe(frame: &Frame, &Part { position: [x, y], size: [w, h], offset: [left, top], .. }: &Part) -> Value {
    let ([width, height], pivot) = (frame.size(), frame.pivot().map(f64::from));
    json!({
        "frame": { "x": x, "y": y, "w": w, "h": h },
        "trimmed": true,
        "spriteSourceSize": { "x": left, "y": top, "w": w, "h": h },
        "sourceSize": { "w": width, "h": height },
        "anchor": { "x": pivot[0] / f64::from(width), "y": pivot[1] / f64::from(height) },
    })
}

fn for_phaser(key: &str, sheet: &Sheet, animation: &Animation) -> Value {
    let steps = animation
        .period()
        .map(|step| json!({ "frame": frame_name(sheet, step.frame), "duration": f64::from(step.micros) / 1e3 }));
    let repeat = if animation.playback == Playback::Once { 0 } else { -1 };
    json!({ "key": key, "defaultTextureKey": "atlas", "frames": Value::from_iter(steps), "repeat": repeat })
}

/// The rows that the palette image has, and what it takes to compose more.
pub(super) fn palette(pack: &Pack, atlas: &Atlas, image: &PaletteImage, rows: &[String]) -> Value {
    let palette = pack.palette();
    let ranges = palette.all_ranges().map(|range| {
        let ramps = range.ramps.iter().map(|ramp| (ramp.name.clone(), json!(ramp.colors)));
        json!({ "name": range.name, "ramps": Map::from_iter(ramps) })
    });
    let shades = atlas.entries.shades.iter().map(|entry| {
        let home = &palette.numbered(entry.range).ramps[usize::from(entry.home)].name;
        json!({ "range": entry.range, "shade": entry.shade, "alpha": entry.alpha, "default": home })
    });
    json!({
        "generator": stamp::BLANK, "layout": image.layout.map(|number| number as u32), "rows": rows,
        "ranges": Value::from_iter(ranges), "shades": Value::from_iter(shades),
    })
}
