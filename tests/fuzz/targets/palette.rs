#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    _ = palswap::convert::read_palette(palswap_fuzz::file("colors.pal", data));
});
