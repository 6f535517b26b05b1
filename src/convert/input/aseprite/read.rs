use super::{flatten, parse};
use crate::{
    Color, Error, Result,
    convert::{
        budget::Room,
        fault::Fault,
        input::{
            art::{Art, Mode},
            timeline::{self, Timeline},
        },
    },
};

/// Flattens the layers and groups that are named, or with no names the visible ones.
pub fn read(bytes: &[u8], layers: &[String], mode: Mode, room: &Room<'_>) -> Result<Art, Fault> {
    let mut file = layered_file(bytes)?;
    if !layers.is_empty() {
        show_only(&mut file.layers, layers)?;
    }
    let indexed = file.depth == parse::Depth::Indexed;
    let mut art = flatten::draw(&file, if indexed { mode } else { Mode::Exact }, room)?;

    let micros = file.frames.iter().map(|frame| timeline::micros(frame.millis.into())).collect();
    art.slots = (indexed && mode == Mode::Slots).then(|| file.frames[0].palette.to_vec());
    art.set_timeline(Timeline::new(micros, file.tags, 0))?;
    art.set_pivots(&file.pivots, (0..art.cells.len() as u32).map(|frame| (frame, frame)));
    Ok(Art { has_profile: file.has_profile, layers: file.layers.len(), ..art })
}

/// Of the layers that hold art, hidden ones too.
pub fn layer_names(bytes: &[u8]) -> Result<Vec<String>> {
    Ok(layered_file(bytes)?.layers.into_iter().filter(|layer| layer.is_art).map(|layer| layer.path).collect())
}

fn layered_file(bytes: &[u8]) -> Result<parse::File<'_>> {
    if bytes.get(4..6) != Some(&[0xe0, 0xa5]) {
        return Err(Error::input("`layers` and `split_layers` need an Aseprite file, and this is not one"));
    }
    parse::file(bytes)
}

/// A layer that is named shows even if it is hidden. A name is a whole path, or failing that its last part.
fn show_only(layers: &mut [parse::Layer], names: &[String]) -> Result<()> {
    let mut is_named = vec![false; layers.len()];
    for name in names {
        let paths = layers.iter().map(|layer| layer.path.as_str());
        let is_whole = paths.clone().any(|path| path == name);
        let matches = |path: &str| if is_whole { path == name } else { path.ends_with(&format!("/{name}")) };
        if !paths.clone().any(matches) {
            return Err(Error::unknown("layer", name, paths));
        }
        is_named.iter_mut().zip(paths).for_each(|(is_named, path)| *is_named |= matches(path));
    }
    for number in 0..layers.len() {
        let is_in_shown_group = layers[number].group.is_some_and(|group| layers[group].shows);
        layers[number].shows = is_named[number] || (is_in_shown_group && layers[number].is_visible);
    }
    Ok(())
}

/// The first frame's palette, up to its last colour.
pub fn palette(bytes: &[u8]) -> Result<Vec<Color>> {
    let file = parse::file(bytes)?;
    let mut colors = file.frames.first().map_or(Vec::new(), |frame| frame.palette.to_vec());
    colors.extend(file.colors_past_slots);
    colors.truncate(colors.iter().rposition(|&color| color != Color::CLEAR).map_or(0, |last| last + 1));
    Ok(colors)
}
