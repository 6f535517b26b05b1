//! The decoder of `--smallest` packs, behind the checksum. Start it from such packs, such as the one in `tests/data`.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(body) = data.get(16..) else { return };
    let bytes = [b"PALSWAP\0\x02\0\0\0", &crc32fast::hash(body).to_le_bytes()[..], body].concat();
    if let Ok(pack) = palswap::Pack::from_bytes(&bytes) {
        palswap_fuzz::exercise(&pack);
    }
});
