//! Aseprite, PNG and the other image formats: whole, in bands, and by slot.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    palswap_fuzz::file("art", data);
    let options = ["", "grid = [8, 8]", "indexed = true", "transparent = 0", "grid = [3, 3]\nspacing = 1"];
    let options = options[data.len() % options.len()];
    palswap_fuzz::convert(format!("[[sheets]]\nfiles = ['art']\n{options}").as_bytes());
});
