//! Sparrow's XML, which Starling, Adobe Animate and Kenney's packs use.
//!
//! As in Starling: a rotated frame is turned clockwise, its `width` and `height` are those in the image,
//! and `frameX` and `frameY` lead from the trimmed picture to the whole.

use std::collections::HashMap;

use roxmltree::{Document, Node, ParsingOptions};

use super::schema::{Frame, Page, Point, Rect, Sheet, Size, Trim};
use crate::{Error, Result, convert::input::sequence::split_number, limits};

pub fn parse(text: &str) -> Result<Sheet> {
    check_depth(text)?;
    let options = ParsingOptions { nodes_limit: 4 * limits::FRAMES as u32, ..Default::default() };
    let document = Document::parse_with_options(text, options)
        .map_err(|cause| Error::Input(format!("the XML is damaged: {cause}")))?;
    let root = document.root_element();
    if !root.has_tag_name("TextureAtlas") {
        return Err(Error::input("this is not a Sparrow or Kenney atlas, which starts with <TextureAtlas>"));
    }
    let mut sheet = Sheet {
        pages: vec![Page { image: root.attribute("imagePath").unwrap_or_default().into(), ..Page::default() }],
        ..Sheet::default()
    };
    // Adobe Animate gives a pivot only for the first frame of each animation.
    let mut pivots = HashMap::new();
    for node in root.children().filter(|node| node.has_tag_name("SubTexture")) {
        let line = |error: Error| error.about(format_args!("line {}", document.text_pos_at(node.range().start).row));
        let (mut frame, mut pivot) = frame(node).map_err(line)?;
        // Kenney's names end in `.png`, and their numbers tell pictures apart.
        if let Some((name, number)) = node.attribute("name").and_then(animation_of) {
            pivot = pivot.or(pivots.get(name).copied());
            pivots.extend(pivot.map(|pivot| (name, pivot)));
            frame.step = Some((name.to_owned(), number));
        }
        frame.pivot =
            pivot.zip(frame.source_size).map(|((x, y), size)| Point { x: x / size.w as f32, y: y / size.h as f32 });
        sheet.frames.push(frame);
    }
    Ok(sheet)
}

/// Adobe Animate puts four digits straight after a symbol's name, which may end in a number of its own.
fn animation_of(frame: &str) -> Option<(&str, u64)> {
    let digits = frame.bytes().rev().take_while(u8::is_ascii_digit).count();
    match frame.split_at(frame.len() - digits.min(4)) {
        (symbol, number) if digits > 4 && !frame[frame.len() - digits..].starts_with('0') => {
            Some((symbol, number.parse().ok()?))
        }
        _ => split_number(frame),
    }
}

/// The parser recurses, and in an atlas only the root has other elements in it.
fn check_depth(text: &str) -> Result<()> {
    let (tags, next_tags) = (text.split('<').skip(1), text.split('<').skip(2));
    let is_parent = |&(tag, next): &(&str, &str)| {
        !tag.starts_with(['!', '?', '/']) && !closes_itself(tag) && !next.starts_with('/')
    };
    limits::check(tags.zip(next_tags).filter(is_parent).count(), 100, "XML elements with others in them")
}

/// `tag` is what follows a `<`.
fn closes_itself(tag: &str) -> bool {
    let mut quote = None;
    let is_end = |letter: char| {
        match quote {
            None if letter == '"' || letter == '\'' => quote = Some(letter),
            Some(open) if open == letter => quote = None,
            _ => {}
        }
        quote.is_none() && letter == '>'
    };
    tag.find(is_end).is_some_and(|end| tag[..end].ends_with('/'))
}

/// With its pivot, in pixels.
fn frame(node: Node<'_, '_>) -> Result<(Frame, Option<(f32, f32)>)> {
    let optional = |name: &str| {
        let parse = |text: &str| text.trim().parse::<f32>().ok().filter(|number| number.abs() <= 1e6);
        let not_a_number = |text| Error::Input(format!("`{name}` is `{text:.40}`, which is not a number of pixels"));
        node.attribute(name).map(|text| parse(text).ok_or_else(|| not_a_number(text))).transpose()
    };
    let length = |name: &str| match optional(name)? {
        Some(number) if number >= 0.0 && number.fract() == 0.0 => Ok(number as u32),
        _ => Err(Error::Input(format!("`{name}` must be there, as a whole number from 0 up"))),
    };
    let rotated = node.attribute("rotated").is_some_and(|text| text == "1" || text.eq_ignore_ascii_case("true"));
    let (across, down) = (length("width")?, length("height")?);
    let (w, h) = if rotated { (down, across) } else { (across, down) };
    let [left, top, width, height] = ["frameX", "frameY", "frameWidth", "frameHeight"]
        .map(|name| Ok::<_, Error>(optional(name)?.unwrap_or(0.0).round() as i32));
    let (trim, size) = match (width?, height?) {
        (width @ 1.., height @ 1..) => {
            (Trim { x: -left?, y: -top?, ..Trim::default() }, Size { w: width as u32, h: height as u32 })
        }
        _ => (Trim::default(), Size { w: w.max(1), h: h.max(1) }),
    };
    let pivot = optional("pivotX")?.zip(optional("pivotY")?);
    let frame = Frame {
        filename: node.attribute("name").unwrap_or_default().into(),
        frame: Rect { x: length("x")?, y: length("y")?, w, h },
        rotated,
        sprite_source_size: trim,
        source_size: Some(size),
        ..Frame::default()
    };
    Ok((frame, pivot))
}
