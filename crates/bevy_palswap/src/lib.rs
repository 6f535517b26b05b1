#![doc = include_str!("../README.md")]

mod animation;
mod art;
mod frame;
mod layers;
mod look;
#[cfg(feature = "picking")]
mod picking;
mod render;
mod sprite;
#[cfg(feature = "ui")]
mod ui;

use bevy::{camera::visibility::VisibilitySystems, prelude::*};
pub use palswap;

#[cfg(feature = "ui")]
pub use self::ui::PalswapNode;
pub use self::{
    animation::{AnimationFinished, AnimationRef, PalswapAnimation},
    art::{AddPack, Art, PackAsset, PalswapScheme},
    frame::{FrameRef, SheetRef},
    layers::{PalswapLayer, PalswapOutline},
    look::PalswapLook,
    render::{PalswapFilter, PalswapStats},
    sprite::{PalswapSprite, PalswapTint},
};

/// What most games use.
pub mod prelude {
    pub use palswap::{Choice, Filter, Look, Scheme, Tint, TintMode};

    #[cfg(feature = "ui")]
    pub use crate::PalswapNode;
    pub use crate::{
        AddPack, AnimationFinished, Art, FrameRef, PackAsset, PalswapAnimation, PalswapFilter, PalswapLayer,
        PalswapLook, PalswapOutline, PalswapPlugin, PalswapScheme, PalswapSprite, PalswapStats, PalswapTint,
    };
}

/// Loads packs, and draws, animates and picks their sprites. Add it after `DefaultPlugins`.
#[derive(Debug, Default)]
pub struct PalswapPlugin;

/// The plugin's systems in `PostUpdate`, in order. What changes after them shows a frame later.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PalswapSystems {
    /// Takes in packs, the scheme and the time.
    Load,
    /// Steps animations.
    Animate,
    /// Finds what each entity's frame and look stand for.
    Resolve,
}

impl Plugin for PalswapPlugin {
    fn build(&self, app: &mut App) {
        let sets = (PalswapSystems::Load, PalswapSystems::Animate, PalswapSystems::Resolve);
        app.configure_sets(PostUpdate, sets.chain().before(VisibilitySystems::CheckVisibility));
        app.add_plugins((art::plugin, look::plugin, sprite::plugin, animation::plugin, layers::plugin, render::plugin));
        #[cfg(feature = "picking")]
        app.add_plugins(picking::plugin);
        #[cfg(feature = "ui")]
        app.add_plugins(ui::plugin);
    }
}
