use std::path::Path;

use bevy::prelude::*;
use palswap::Pack;

/// A pack as an asset. Its sprites can be drawn for as long as it has a handle.
///
/// `AssetServer` loads it from a pack file, or with the `watch` feature from a manifest.
#[derive(Asset, Reflect, Clone, Debug, Deref)]
#[reflect(opaque, Debug, Clone)]
pub struct PackAsset {
    #[deref]
    pub(super) pack: Pack,
    /// Until the store has it.
    pub(super) is_new: bool,
    #[cfg(feature = "watch")]
    pub(super) watcher: Option<std::sync::Arc<palswap::convert::Watcher>>,
}

impl From<Pack> for PackAsset {
    fn from(pack: Pack) -> Self {
        Self {
            pack,
            is_new: true,
            #[cfg(feature = "watch")]
            watcher: None,
        }
    }
}

impl PackAsset {
    /// With the `watch` feature, follows the art of the manifest that the pack was built from. The path is
    /// from the working directory. Without the feature it does nothing.
    #[must_use]
    #[cfg_attr(not(feature = "watch"), expect(unused_variables))]
    pub fn watch(self, manifest: impl AsRef<Path>) -> Self {
        Self {
            #[cfg(feature = "watch")]
            watcher: palswap::convert::Watcher::new(manifest)
                .inspect_err(|error| error!("{error}"))
                .ok()
                .map(Into::into),
            ..self
        }
    }
}

/// Adds embedded packs to an app.
pub trait AddPack {
    /// Keeps a pack loaded for good, so that its generated constants work. Call it after adding the plugin.
    fn add_pack(&mut self, pack: impl Into<PackAsset>) -> &mut Self;
}

#[derive(Resource, Default)]
struct Kept(Vec<Handle<PackAsset>>);

impl AddPack for App {
    fn add_pack(&mut self, pack: impl Into<PackAsset>) -> &mut Self {
        let handle = self.world_mut().add_asset(pack);
        self.world_mut().get_resource_or_init::<Kept>().0.push(handle);
        self
    }
}

#[cfg(feature = "watch")]
pub(super) fn take_saved_art(mut assets: ResMut<Assets<PackAsset>>) {
    let saved = assets.iter().filter_map(|(id, asset)| Some((id, asset.watcher.as_ref()?.poll()?)));
    for (id, outcome) in saved.collect::<Vec<_>>() {
        match (outcome, assets.get_mut(id)) {
            (Ok(conversion), Some(mut asset)) => (asset.pack, asset.is_new) = (with_warning(conversion), true),
            (Err(error), _) => error!("{error}"),
            (Ok(_), None) => {}
        }
    }
}

#[cfg(feature = "watch")]
pub(super) fn with_warning(conversion: palswap::convert::Conversion) -> Pack {
    if let Some(warning) = conversion.warning() {
        warn!("{warning}");
    }
    conversion.pack
}
