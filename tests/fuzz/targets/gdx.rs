#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    palswap_fuzz::file("sheet.atlas", data);
    palswap_fuzz::convert(b"[[sheets]]\nfiles = ['sheet.atlas']");
});
