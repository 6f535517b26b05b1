//! Where a sheet's frames are, and how they animate.

use super::totals::Totals;
use crate::{
    Animation, Error, Result,
    convert::{
        grid::{Grid, Lanes},
        input::{Art, Cell, check_size, sheet_of},
        options::{Declared, SheetOptions},
    },
    limits,
    pack::Step,
};

pub(super) fn cells(art: &Art, size: [u32; 2], options: &SheetOptions, totals: &Totals) -> Result<Vec<Cell>> {
    let whole = [Cell::at([0, 0], size)];
    let pictures = if art.cells.is_empty() { &whole } else { art.cells.as_slice() };
    if options.grid.is_some() && !art.frame_names.is_empty() {
        return Err(Error::input("it lists its own frames, so it cannot have a `grid`"));
    }
    if !options.rects.is_empty() {
        return rects(art, pictures, options, totals);
    }
    let mut cells = Vec::new();
    for picture in pictures {
        check_size(picture.size)?;
        let grid @ Grid([across, down]) =
            options.whole_grid().unwrap_or(Grid(picture.size.map(|size| Lanes { size, ..Lanes::default() })));
        let (Some(columns), Some(rows)) = (across.count(picture.size[0]), down.count(picture.size[1])) else {
            return Err(misfit(grid, picture.size, art));
        };
        totals.add_frames(columns as usize * rows as usize)?;
        let cell = |number: u32| {
            picture.part([across.start(number % columns), down.start(number / columns)], [across.size, down.size])
        };
        cells.extend((0..columns * rows).map(cell));
    }
    Ok(cells)
}

fn misfit(grid: Grid, size @ [width, height]: [u32; 2], art: &Art) -> Error {
    let gaps = if grid.has_gaps() { " with that margin and spacing" } else { "" };
    let fit = grid.nearest_fit(size, &art.image).filter(|_| art.cells.len() <= 1);
    let advice = fit.map_or("correct `grid`".into(), |fit| {
        format!("`{}` would fit; use that", fit.to_string().replace('\n', "` with `"))
    });
    Error::Input(format!(
        "its {width}x{height} pixels are not a whole number of {}x{} frames{gaps}; {advice}, or give this file a [[sheets]] entry of its own",
        grid.0[0].size, grid.0[1].size
    ))
}

fn rects(art: &Art, pictures: &[Cell], options: &SheetOptions, totals: &Totals) -> Result<Vec<Cell>> {
    let ([picture], [], None) = (pictures, &art.frame_names[..], options.grid) else {
        return Err(Error::input("it has frames already, so it cannot have `rects`"));
    };
    totals.add_frames(options.rects.len())?;
    let pixels = options
        .rects
        .iter()
        .fold(0usize, |sum, (_, [.., width, height])| sum.saturating_add(*width as usize * *height as usize));
    limits::check(pixels, limits::SHEET_PIXELS, "pixels in a file's frames")?;
    let cell = |(name, [x, y, width, height]): &(String, [u32; 4])| {
        check_size([*width, *height])?;
        if x.saturating_add(*width) > picture.size[0] || y.saturating_add(*height) > picture.size[1] {
            return Err(Error::Input(format!(
                "rect `{name}` reaches outside its {}x{} pixels",
                picture.size[0], picture.size[1]
            )));
        }
        Ok(picture.part([*x, *y], [*width, *height]))
    };
    options.rects.iter().map(cell).collect()
}

/// The file's own animations, and the manifest's, which win where the names are the same.
pub(super) fn animations(sheet: &str, art: &Art, options: &SheetOptions, cells: &[Cell]) -> Result<Vec<Animation>> {
    let frames = cells.len();
    // A grid cuts each of the file's frames up. Its animations then play the first piece of each.
    let pieces = (frames / art.cells.len().max(1)) as u32;
    let mut animations = art.animations.clone();
    animations.retain(|own| options.animations.iter().all(|declared| declared.animation.name != own.name));
    animations.iter_mut().flat_map(|animation| &mut animation.steps).for_each(|step| step.frame *= pieces);
    for declared in &options.animations {
        let in_animation = |error: Error| error.about(format_args!("animation `{}`", declared.animation.name));
        animations.push(numbered(declared, options, &cells[..pieces as usize]).map_err(in_animation)?);
    }
    for Animation { name, steps, .. } in &animations {
        limits::check(steps.len(), limits::FRAMES, "frames in an animation")?;
        if let Some(step) = steps.iter().find(|step| step.frame as usize >= frames) {
            let last = frames - 1;
            let advice = match last {
                0 if sheet_of(sheet).is_some() => "; `sequence = true` makes numbered files the frames of one sheet",
                0 => "; `grid` cuts a sheet into frames",
                _ => "",
            };
            return Err(Error::Input(format!(
                "animation `{name}` shows frame {}, but the frames are 0 to {last}{advice}",
                step.frame
            )));
        }
    }
    Ok(animations)
}

/// With the sheet's frame numbers in place of a row's. `cells` are those of one grid.
fn numbered(declared: &Declared, options: &SheetOptions, cells: &[Cell]) -> Result<Animation> {
    let mut animation = declared.animation.clone();
    let Some(row) = declared.row else { return Ok(animation) };
    if options.grid.is_none() {
        return Err(Error::input("`row` needs a `grid`"));
    }
    let columns = cells.iter().take_while(|cell| cell.position[1] == cells[0].position[1]).count() as u32;
    let rows = cells.len() as u32 / columns;
    if declared.is_whole_row {
        animation.steps = (0..columns).map(|frame| Step { frame, ..animation.steps[0] }).collect();
    }
    for step in &mut animation.steps {
        if row >= rows || step.frame >= columns {
            return Err(Error::Input(format!(
                "it shows column {} of row {row}, but the grid has columns 0 to {} and rows 0 to {}",
                step.frame,
                columns - 1,
                rows - 1
            )));
        }
        step.frame += row * columns;
    }
    Ok(animation)
}

pub(super) fn half_pixels(pivot: [f32; 2]) -> Result<[i16; 2]> {
    let halves = pivot.map(|pixels| (pixels * 2.0).round());
    if !halves.iter().all(|halves| halves.abs() <= i16::MAX.into()) {
        return Err(Error::Limit(format!("the pivot {},{} is past the limit of 16383 pixels", pivot[0], pivot[1])));
    }
    Ok(halves.map(|halves| halves as i16))
}
