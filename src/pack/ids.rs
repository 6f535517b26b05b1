//! Small copyable handles. Their constructors are public for the sake of generated constants.

use serde::{Deserialize, Serialize};

/// Tells packs apart: a checksum of the content that the pack was converted with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PackId(pub(crate) u32);

/// A sheet of a pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SheetId {
    pub(crate) pack: PackId,
    pub(crate) index: u32,
}

/// A frame of a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FrameId {
    pub(crate) sheet: SheetId,
    pub(crate) index: u32,
}

/// An animation of a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AnimationId {
    pub(crate) sheet: SheetId,
    pub(crate) index: u32,
}

impl PackId {
    pub(crate) const ADVICE: &str = "A pack's id is its checksum, so ids and constants do not fit a pack that was built from \
                                     other art. To patch art, pass the new pack to `Pack::update` of the original";

    #[doc(hidden)]
    pub const fn new(checksum: u32) -> Self {
        Self(checksum)
    }
}

impl SheetId {
    #[doc(hidden)]
    pub const fn new(pack: PackId, index: u32) -> Self {
        Self { pack, index }
    }

    /// The pack that the sheet belongs to.
    pub const fn pack(self) -> PackId {
        self.pack
    }

    /// The sheet's frame number `index`. A grid counts from 0, along each row in turn.
    pub const fn frame(self, index: u32) -> FrameId {
        FrameId { sheet: self, index }
    }
}

impl FrameId {
    /// The sheet that the frame belongs to.
    pub const fn sheet(self) -> SheetId {
        self.sheet
    }

    /// The frame's number within its sheet.
    pub const fn index(self) -> u32 {
        self.index
    }
}

impl AnimationId {
    #[doc(hidden)]
    pub const fn new(sheet: SheetId, index: u32) -> Self {
        Self { sheet, index }
    }
}
