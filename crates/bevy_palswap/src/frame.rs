//! Naming a frame, whether or not its pack has loaded yet.

use std::borrow::Cow;

use bevy::{prelude::*, reflect::reflect_remote};
use palswap::{FrameId, SheetId};
use serde::{Deserialize, Serialize};

use crate::PackAsset;

/// A frame of a sheet. A generated constant converts into one, as does `(&handle, "knight.png")`.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Default, Debug, Clone, PartialEq)]
pub struct FrameRef {
    /// Which sheet.
    pub sheet: SheetRef,
    /// Its number in the sheet. A grid counts from 0, along each row in turn.
    pub index: u32,
}

/// A sheet of a pack.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[reflect(Default, Debug, Clone, PartialEq)]
pub enum SheetRef {
    /// A generated constant, or what `Pack::find` gave.
    Id(#[reflect(remote = ReflectedSheetId)] SheetId),
    /// By name.
    Named {
        /// It keeps the pack loaded.
        pack: Handle<PackAsset>,
        /// The sheet's path from the manifest.
        name: Cow<'static, str>,
    },
}

#[reflect_remote(SheetId)]
#[derive(Clone, Serialize, Deserialize)]
#[reflect(opaque, Clone, Serialize, Deserialize)]
struct ReflectedSheetId;

impl Default for SheetRef {
    /// No sheet, which draws nothing.
    fn default() -> Self {
        Self::Named { pack: default(), name: default() }
    }
}

impl From<FrameId> for FrameRef {
    fn from(frame: FrameId) -> Self {
        Self { sheet: SheetRef::Id(frame.sheet()), index: frame.index() }
    }
}

impl From<SheetId> for FrameRef {
    fn from(sheet: SheetId) -> Self {
        sheet.frame(0).into()
    }
}

impl<Name: Into<Cow<'static, str>>> From<(&Handle<PackAsset>, Name)> for FrameRef {
    fn from((pack, name): (&Handle<PackAsset>, Name)) -> Self {
        Self { sheet: SheetRef::Named { pack: pack.clone(), name: name.into() }, index: 0 }
    }
}

impl<Name: Into<Cow<'static, str>>> From<(&Handle<PackAsset>, Name, u32)> for FrameRef {
    fn from((pack, name, index): (&Handle<PackAsset>, Name, u32)) -> Self {
        Self { index, ..(pack, name).into() }
    }
}
