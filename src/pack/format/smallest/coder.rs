//! Binary arithmetic coding: a likely bit takes much less than a bit of the file.

use crate::{Result, pack::validate::require};

pub trait Coder {
    /// An encoder writes `bit` and returns it. A decoder ignores it, and returns the bit that it reads.
    /// `chance` is that of a 1, out of 65,536.
    fn code(&mut self, chance: u16, bit: bool) -> bool;

    /// Fails once a decoder has run out of bytes, so that a short file cannot take a long time.
    fn check(&self) -> Result<()>;
}

/// The values that the next four bytes of the file can still have.
struct Interval {
    low: u32,
    high: u32,
}

impl Interval {
    const WHOLE: Self = Self { low: 0, high: u32::MAX };

    /// The highest value that means a 1.
    #[inline]
    fn split(&self, chance: u16) -> u32 {
        self.low + ((u64::from(self.high - self.low) * u64::from(chance)) >> 16) as u32
    }

    #[inline]
    fn narrow(&mut self, split: u32, bit: bool) {
        if bit {
            self.high = split;
        } else {
            self.low = split + 1;
        }
    }

    /// Shifts out the first byte, if all the values share it.
    #[inline]
    fn settled_byte(&mut self) -> Option<u8> {
        let byte = self.low >> 24;
        if byte != self.high >> 24 {
            return None;
        }
        (self.low, self.high) = (self.low << 8, self.high << 8 | 0xff);
        Some(byte as u8)
    }
}

#[cfg(feature = "convert")]
pub struct Encoder {
    interval: Interval,
    bytes: Vec<u8>,
}

#[cfg(feature = "convert")]
impl Encoder {
    pub fn new() -> Self {
        Self { interval: Interval::WHOLE, bytes: Vec::new() }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(self.interval.low.to_be_bytes());
        self.bytes
    }
}

#[cfg(feature = "convert")]
impl Coder for Encoder {
    #[inline]
    fn code(&mut self, chance: u16, bit: bool) -> bool {
        self.interval.narrow(self.interval.split(chance), bit);
        while let Some(byte) = self.interval.settled_byte() {
            self.bytes.push(byte);
        }
        bit
    }

    fn check(&self) -> Result<()> {
        Ok(())
    }
}

pub struct Decoder<'a> {
    interval: Interval,
    bytes: &'a [u8],
    read: usize,
    /// The last four bytes that were read.
    value: u32,
}

impl<'a> Decoder<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut decoder = Self { interval: Interval::WHOLE, bytes, read: 0, value: 0 };
        for _ in 0..4 {
            decoder.read_byte();
        }
        decoder
    }

    #[inline]
    fn read_byte(&mut self) {
        self.value = self.value << 8 | self.bytes.get(self.read).map_or(0, |&byte| byte.into());
        self.read += 1;
    }
}

impl Coder for Decoder<'_> {
    #[inline]
    fn code(&mut self, chance: u16, _: bool) -> bool {
        let split = self.interval.split(chance);
        let bit = self.value <= split;
        self.interval.narrow(split, bit);
        while self.interval.settled_byte().is_some() {
            self.read_byte();
        }
        bit
    }

    fn check(&self) -> Result<()> {
        require(self.read <= self.bytes.len(), "it is cut short")
    }
}
