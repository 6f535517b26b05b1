#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    palswap_fuzz::file("sheet.xml", data);
    palswap_fuzz::convert(b"[[sheets]]\nfiles = ['sheet.xml']");
});
