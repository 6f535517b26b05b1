//! The bit fields of every record. The WGSL gets its constants from here.

use crate::limits;

#[derive(Clone, Copy)]
pub struct Field {
    shift: u32,
    width: u32,
}

impl Field {
    /// The value, moved to its place in the word.
    #[inline]
    pub const fn of(self, value: u32) -> u32 {
        value << self.shift
    }

    pub const fn read(self, word: u32) -> u32 {
        word >> self.shift & (self.values() - 1) as u32
    }

    /// How many values it can hold.
    pub const fn values(self) -> usize {
        1 << self.width
    }
}

/// Declares the fields of some words, each as its first bit and its width, and a macro that gives them as WGSL.
macro_rules! fields {
    ($wgsl:ident: $({ $($(#[$doc:meta])* $name:ident = $shift:literal, $width:literal;)+ })+) => {
        $(
            $($(#[$doc])* pub const $name: Field = Field { shift: $shift, width: $width };)+
            const _: () = {
                let mut next_free = 0;
                $(
                    assert!($shift >= next_free, "fields overlap");
                    next_free = $shift + $width;
                )+
                assert!(next_free <= u32::BITS);
            };
        )+
        macro_rules! $wgsl {
            () => { concat!($($("const PALSWAP_", stringify!($name), " = vec2u(", $shift, ", ", $width, ");\n",)+)+) };
        }
    };
}

fields! { frame_fields:
    // A frame's kind. Two bits are spare.
    {
        /// The palette address of the frame's first fixed colour.
        FIXED_START = 0, 24;
        /// The size of an index, in 4-bit units.
        NIBBLES = 24, 3;
        STORED_FLIP = 27, 2;
        /// Whether its swappable indices lead to links, rather than straight to a look's row.
        LINKED = 29, 1;
    }
    // Its count of fixed colours, its `Edges`, and for a mask its `Mix`. Two bits are spare.
    {
        FIXED_COUNT = 0, 17;
        REACHED = 17, 4;
        FILLED = 21, 4;
        GROUND = 25, 2;
        OPAQUE = 27, 1;
        MIX = 28, 2;
    }
}

fields! { sprite_fields:
    // A sprite's frame. Five bits are spare.
    {
        SLOT = 0, 20;
        FLIP = 20, 2;
        ADDITIVE = 22, 1;
        HAS_POSE = 23, 1;
        HAS_CUT = 24, 1;
        HAS_EXTRA = 25, 1;
        HIDES_ART = 26, 1;
    }
    // What shares a word with the slot in the key of a reduced picture.
    {
        LEVEL_X = 20, 5;
        LEVEL_Y = 25, 5;
        IS_LINEAR = 30, 1;
    }
    // A sprite's colour. Four bits are spare.
    {
        ROW = 0, 17;
        OPERATION = 17, 3;
        OPACITY = 24, 8;
    }
    // The pixels that a tint reaches, which share a word with its operation in the shader.
    {
        /// The range's number, or 0 for all.
        RANGE = 0, 12;
        EXCEPT = 12, 1;
    }
}

const _: () = {
    assert!(limits::PALETTE_ENTRIES <= FIXED_START.values());
    assert!(limits::FRAME_COLORS < FIXED_COUNT.values());
    assert!(limits::LOADED_FRAMES <= SLOT.values());
    assert!(limits::LOOKS < ROW.values());
    assert!(limits::RANGES < RANGE.values());
};

/// Two numbers in a word. Twin of `palswap_halves` in `shaders/lookup.wgsl`.
#[inline]
pub fn halves([low, high]: [u16; 2]) -> u32 {
    u32::from(low) | u32::from(high) << 16
}
