//! PCX, as old games' art is kept in.

use super::{
    art::{Art, Mode, check_size, rgba_bytes},
    bytes::rgb_colors,
};
use crate::{
    Color, Error, Image,
    convert::{budget::Room, fault::Fault},
};

pub(super) fn read(bytes: &[u8], mode: Mode, room: &Room<'_>) -> Result<Art, Fault> {
    let damaged = |cause| Error::Input(format!("the PCX cannot be read: {cause}"));
    let mut reader = pcx::Reader::from_mem(bytes).map_err(damaged)?;
    let size @ [width, height] = [reader.width(), reader.height()].map(u32::from);
    check_size(size)?;
    room.take(rgba_bytes(size))?;
    let mut image = Image::try_new(width, height)?;
    if !reader.is_paletted() {
        let mut rgb = vec![0; width as usize * 3];
        for row in image.pixels_mut().chunks_mut(width as usize) {
            reader.next_row_rgb(&mut rgb).map_err(damaged)?;
            row.iter_mut().zip(rgb_colors(&rgb)).for_each(|(pixel, color)| *pixel = color);
        }
        return Ok(image.into());
    }
    let (mut palette, mut slots) = ([0; 768], vec![0; width as usize]);
    let count = reader.get_palette(&mut palette).map_err(damaged)?;
    for row in image.pixels_mut().chunks_mut(width as usize) {
        reader.next_row_paletted(&mut slots).map_err(damaged)?;
        row.iter_mut().zip(&slots).for_each(|(pixel, &slot)| *pixel = Color::rgba(slot, 0, 0, 255));
    }
    let mut art = Art { slots: Some(rgb_colors(&palette[..count * 3]).collect()), ..image.into() };
    if mode != Mode::Slots {
        art.look_up_slots();
    }
    Ok(art)
}
