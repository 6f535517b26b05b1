//! What the `image` crate's BMP decoder leaves out.

use super::bytes::Bytes;
use crate::{Color, Image, Result};

/// The palette of an indexed file, and the file with each colour replaced by its slot, as red.
pub(super) fn with_slots_for_colors(bytes: &[u8]) -> Result<Option<(Vec<Color>, Vec<u8>)>> {
    const OS2_HEADER: usize = 12;
    let mut header = Bytes(bytes);
    let (pixels, header_len) = (header.skip(10)?.u32()? as usize, header.u32()? as usize);
    let (bits, entry_len) =
        if header_len == OS2_HEADER { (header.skip(6)?.u16()?, 3) } else { (header.skip(10)?.u16()?, 4) };
    if !(1..=8).contains(&bits) {
        return Ok(None);
    }
    let (mut palette, mut patched) = (Vec::new(), bytes.to_vec());
    let table = patched.get_mut(header_len.saturating_add(14)..pixels).unwrap_or_default();
    for (entry, slot) in table.chunks_exact_mut(entry_len).take(1 << bits).zip(0..=u8::MAX) {
        palette.push(Color::rgba(entry[2], entry[1], entry[0], 255));
        entry[..3].copy_from_slice(&[0, 0, slot]);
    }
    Ok(Some((palette, patched)))
}

/// The decoder skips the fourth byte of a 32-bit `BI_RGB` BMP.
pub(super) fn take_undeclared_alpha(bytes: &[u8], image: &mut Image) -> Result<()> {
    const BI_RGB: u32 = 0;
    let mut header = Bytes(bytes);
    let (start, header_len) = (header.skip(10)?.u32()?, header.u32()?);
    if header_len < 40 {
        return Ok(());
    }
    let (height, bits, compression) = (header.skip(4)?.u32()? as i32, header.skip(2)?.u16()?, header.u32()?);
    if (bits, compression) != (32, BI_RGB) {
        return Ok(());
    }
    let stored: &[[u8; 4]] = Bytes(bytes).skip(start as usize)?.take(image.bytes().len())?.as_chunks().0;
    if stored.iter().all(|pixel| pixel[3] == 0) {
        return Ok(());
    }
    for (row, number) in stored.chunks(image.width() as usize).zip(0..) {
        let y = if height < 0 { number } else { image.height() - 1 - number };
        row.iter().zip(0..).for_each(|(pixel, x)| image[(x, y)].a = pixel[3]);
    }
    Ok(())
}
