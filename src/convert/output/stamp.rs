//! The checksum that each generated file carries. It tells the file from a user's own, and shows
//! whether it has been edited since.

use std::ops::Range;

use xxhash_rust::xxh3::Xxh3Default;

/// What a generator writes where the stamp goes, for [`sealed`] to fill in.
pub const BLANK: &str = "palswap checksum 0000000000000000";
const DIGITS: usize = 16;
const LABEL: &[u8] = BLANK.as_bytes().split_at(BLANK.len() - DIGITS).0;

/// In a PNG the stamp is the text of the chunk after the header, under this keyword.
pub const PNG_KEYWORD: &str = "Software";
const PNG_CHUNK: usize = 37;
const PNG_STAMP: Range<usize> = {
    let start = PNG_CHUNK + "tEXt".len() + PNG_KEYWORD.len() + 1;
    start..start + BLANK.len()
};

/// The file with its first stamp filled in.
pub fn sealed(bytes: impl Into<Vec<u8>>) -> Vec<u8> {
    let mut bytes = bytes.into();
    if let Some(digits) = digits(&bytes) {
        let checksum = checksum(&bytes, &digits);
        bytes[digits].copy_from_slice(checksum.as_bytes());
        if is_png(&bytes) {
            let chunk_checksum = crc32fast::hash(&bytes[PNG_CHUNK..PNG_STAMP.end]);
            bytes[PNG_STAMP.end..][..4].copy_from_slice(&chunk_checksum.to_be_bytes());
        }
    }
    bytes
}

/// Whether palswap generated the file, and nobody has changed it.
pub fn is_intact(bytes: &[u8]) -> bool {
    digits(bytes).is_some_and(|digits| *checksum(bytes, &digits).as_bytes() == bytes[digits])
}

pub fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG")
}

fn digits(bytes: &[u8]) -> Option<Range<usize>> {
    let start = if is_png(bytes) {
        bytes.get(PNG_STAMP.start..PNG_STAMP.end + 4)?.starts_with(LABEL).then_some(PNG_STAMP.start)?
    } else {
        bytes.windows(BLANK.len()).position(|stamp| stamp.starts_with(LABEL))?
    };
    Some(start + LABEL.len()..start + BLANK.len())
}

/// Of all but the digits.
fn checksum(bytes: &[u8], digits: &Range<usize>) -> String {
    let (before, after) = (&bytes[..digits.start], &bytes[digits.end..]);
    let mut hasher = Xxh3Default::new();
    if is_png(bytes) {
        // The chunk's own checksum follows the digits, and depends on them.
        [before, &after[4..]].into_iter().for_each(|part| hasher.update(part));
    } else {
        // Git changes line endings, which is no edit.
        [before, after].iter().flat_map(|part| part.split(|&byte| byte == b'\r')).for_each(|part| hasher.update(part));
    }
    format!("{:016x}", hasher.digest())
}
