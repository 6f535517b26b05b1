//! The pack reader, behind its checksum. An input that starts with 0 is also behind its compression:
//! two 16-bit lengths, and then the three sections.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut body = data.to_vec();
    if let [0, a, b, c, d, rest @ ..] = data {
        let (catalog, rest) = rest.split_at(rest.len().min(u16::from_le_bytes([*a, *b]).into()));
        let (fixed, texels) = rest.split_at(rest.len().min(u16::from_le_bytes([*c, *d]).into()));
        body = vec![0; 4];
        for section in [catalog, fixed, texels] {
            let compressed = zstd::bulk::compress(section, -5).unwrap();
            body.extend(
                [section.len(), compressed.len()].iter().flat_map(|&len| (len as u32).to_le_bytes()).chain(compressed),
            );
        }
    }
    if let Ok(pack) =
        palswap::Pack::from_bytes(&[b"PALSWAP\0\x01\0\0\0", &crc32fast::hash(&body).to_le_bytes()[..], &body].concat())
    {
        palswap_fuzz::exercise(&pack);
    }
});
