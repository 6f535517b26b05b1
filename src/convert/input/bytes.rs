use crate::{Color, Error, Result};

/// A cursor over a binary file, for which running out is an error.
#[derive(Clone, Copy)]
pub(super) struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        self.0.split_off(..len).ok_or_else(|| Error::input("the file is cut short or damaged"))
    }

    pub fn skip(&mut self, len: usize) -> Result<&mut Self> {
        self.take(len)?;
        Ok(self)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N).map(|bytes| std::array::from_fn(|i| bytes[i]))
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn i16(&mut self) -> Result<i16> {
        self.array().map(i16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }
}

/// The kind and data of each chunk of a RIFF list.
pub(super) fn riff_chunks(bytes: &[u8]) -> impl Iterator<Item = ([u8; 4], &[u8])> {
    let mut bytes = Bytes(bytes);
    std::iter::from_fn(move || {
        let (kind, len) = (bytes.array().ok()?, bytes.u32().ok()? as usize);
        let data = bytes.take(len).ok()?;
        _ = bytes.skip(len % 2);
        Some((kind, data))
    })
}

/// A VGA channel, from 0 to 63, as a byte.
pub(super) fn widen_six_bits(channel: u8) -> u8 {
    channel << 2 | channel >> 4
}

/// A palette of red, green and blue bytes.
pub(super) fn rgb_colors(triples: &[u8]) -> impl Iterator<Item = Color> {
    triples.as_chunks().0.iter().map(|&[r, g, b]| Color::rgba(r, g, b, 255))
}
