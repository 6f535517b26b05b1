//! Where a sheet's frames are, and how they animate.

use super::totals::Totals;
use crate::{
    Animation, Error, Result,
    convert::{
        input::{Art, Cell, check_size},
        options::SheetOptions,
    },
    limits,
};

pub(super) fn cells(art: &Art, size: [u32; 2], options: &SheetOptions, totals: &Totals) -> Result<Vec<Cell>> {
    let whole = [Cell::at([0, 0], size)];
    let pictures = if art.cells.is_empty() { &whole } else { art.cells.as_slice() };
    if options.grid.is_some() && !art.frame_names.is_empty() {
        return Err(Error::input("it lists its own frames, so it cannot have a `grid`"));
    }
    let mut cells = Vec::new();
    for picture in pictures {
        check_size(picture.size)?;
        let [width, height] = picture.size;
        let size @ [cell_width, cell_height] = options.grid.unwrap_or(picture.size);
        if width.checked_rem(cell_width) != Some(0) || height.checked_rem(cell_height) != Some(0) {
            return Err(Error::Input(format!(
                "its {width}x{height} pixels are not a whole number of {cell_width}x{cell_height} frames; \
                 correct `grid`, or give this file a [[sheets]] entry of its own"
            )));
        }
        let (columns, rows) = (width / cell_width, height / cell_height);
        totals.add_frames(columns as usize * rows as usize)?;
        cells.extend(
            (0..columns * rows).map(|i| picture.part([i % columns * cell_width, i / columns * cell_height], size)),
        );
    }
    Ok(cells)
}

/// The file's own animations, and the manifest's, which win where the names are the same.
pub(super) fn animations(art: &Art, options: &SheetOptions, frames: usize) -> Result<Vec<Animation>> {
    // A grid cuts each of the file's frames up. Its animations then play the first piece of each.
    let pieces = (frames / art.cells.len().max(1)) as u32;
    let mut animations = art.animations.clone();
    animations.retain(|own| options.animations.iter().all(|declared| declared.name != own.name));
    animations.iter_mut().flat_map(|animation| &mut animation.steps).for_each(|step| step.frame *= pieces);
    animations.extend(options.animations.iter().cloned());
    for Animation { name, steps, .. } in &animations {
        limits::check(steps.len(), limits::FRAMES, "frames in an animation")?;
        if let Some(step) = steps.iter().find(|step| step.frame as usize >= frames) {
            let last = frames - 1;
            return Err(Error::Input(format!(
                "animation `{name}` shows frame {}, but the frames are 0 to {last}",
                step.frame
            )));
        }
    }
    Ok(animations)
}

pub(super) fn half_pixels(pivot: [f32; 2]) -> Result<[i16; 2]> {
    let halves = pivot.map(|pixels| (pixels * 2.0).round());
    if !halves.iter().all(|halves| halves.abs() <= i16::MAX.into()) {
        return Err(Error::Limit(format!("the pivot {},{} is past the limit of 16383 pixels", pivot[0], pivot[1])));
    }
    Ok(halves.map(|halves| halves as i16))
}
