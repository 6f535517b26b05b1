#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // Patterns stay in the fuzzer's own folder.
    let may_leave = data
        .windows(2)
        .any(|pair| matches!(pair, b".." | [b'"' | b'\'' | b'\n', b'/' | b'\\'] | [b'\\', b'u' | b'U' | b'x']));
    if !may_leave {
        palswap_fuzz::convert(data);
    }
});
