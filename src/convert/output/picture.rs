use std::io::{self, Write};

use png::{BitDepth, ColorType};

use super::stamp;
use crate::{Error, Image, Result, memory};

/// A PNG to encode.
#[derive(Clone, Copy)]
pub(crate) struct Png {
    pub size: [u32; 2],
    pub format: (ColorType, BitDepth),
}

impl Png {
    pub fn rgba(size: [u32; 2]) -> Self {
        Self { size, format: (ColorType::Rgba, BitDepth::Eight) }
    }

    /// A picture that can be made again, stamped as palswap's own.
    pub fn generated(image: &Image) -> Result<Vec<u8>> {
        Self::rgba([image.width(), image.height()]).generated_from(|write| write(image.bytes()))
    }

    /// [`Png::generated`], from samples that `rows` writes in as many pieces as it likes.
    pub fn generated_from(self, rows: impl FnOnce(WriteRows<'_>) -> Result<()>) -> Result<Vec<u8>> {
        self.encode(true, rows).map(stamp::sealed)
    }

    /// A picture that is the user's to keep.
    pub fn art(image: &Image) -> Result<Vec<u8>> {
        Self::rgba([image.width(), image.height()]).encode(false, |write| write(image.bytes()))
    }

    fn encode(self, is_generated: bool, rows: impl FnOnce(WriteRows<'_>) -> Result<()>) -> Result<Vec<u8>> {
        let mut file = Buffer::default();
        let mut encoder = png::Encoder::new(&mut file, self.size[0], self.size[1]);
        encoder.set_color(self.format.0);
        encoder.set_depth(self.format.1);
        if is_generated {
            encoder.set_compression(png::Compression::Fast);
            encoder.add_text_chunk(stamp::PNG_KEYWORD.into(), stamp::BLANK.into()).map_err(Error::input)?;
        }
        let mut writer = encoder.write_header().map_err(Error::input)?;
        let mut stream = writer.stream_writer_with_size(1 << 15).map_err(Error::input)?;
        rows(&mut |samples| stream.write_all(samples).map_err(Error::input))?;
        stream.finish().and_then(|()| writer.finish()).map_err(Error::input)?;
        if file.lost > 0 { Err(memory::shortage(file.bytes.len() + file.lost)) } else { Ok(file.bytes) }
    }
}

pub(crate) type WriteRows<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

/// Counts what it has no memory for, where a `Vec` would abort.
#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    lost: usize,
}

impl Write for Buffer {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        if self.lost == 0 && self.bytes.try_reserve(more.len()).is_ok() {
            self.bytes.extend(more);
        } else {
            self.lost += more.len();
        }
        Ok(more.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
