//! Colours, tints, looks and kinds of vision.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = (text.parse::<palswap::Tint>(), text.parse::<palswap::Look>(), text.parse::<palswap::Vision>());
    if let Ok(color) = text.parse::<palswap::Color>() {
        assert_eq!(color.to_string().parse(), Ok(color));
    }
});
