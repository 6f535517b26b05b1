use std::path::Path;

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    prelude::*,
};
use palswap::Pack;

use super::PackAsset;

#[derive(TypePath)]
pub struct PackLoader {
    /// The assets' folder. A manifest lists its files by wildcards, which an asset loader cannot follow.
    #[cfg(feature = "watch")]
    root: std::path::PathBuf,
}

impl AssetLoader for PackLoader {
    type Asset = PackAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<PackAsset> {
        let path = context.path().path();
        if path.extension().is_some_and(|extension| extension == "toml") {
            return self.convert(path);
        }
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(Pack::from_bytes(&bytes)?.into())
    }

    fn extensions(&self) -> &[&str] {
        &["pack"]
    }
}

#[cfg(feature = "watch")]
impl PackLoader {
    pub fn new(app: &App) -> Self {
        let plugins = app.get_added_plugins::<AssetPlugin>();
        let folder = plugins.first().map_or("assets", |plugin| &plugin.file_path);
        Self { root: bevy::asset::io::file::FileAssetReader::get_base_path().join(folder) }
    }

    fn convert(&self, manifest: &Path) -> Result<PackAsset> {
        const PATIENCE: std::time::Duration = std::time::Duration::from_secs(3600);
        let watcher = palswap::convert::Watcher::new(self.root.join(manifest))?;
        // Art that starts out broken loads as no art, so that the save which mends it is seen.
        let conversion = watcher.wait(PATIENCE).ok_or("the conversion did not finish")?.or_else(|error| {
            error!("{error}");
            palswap::convert::Converter::new(default()).run()
        })?;
        let mut asset = PackAsset::from(super::asset::with_warning(conversion));
        asset.watcher = Some(watcher.into());
        Ok(asset)
    }
}

#[cfg(not(feature = "watch"))]
impl PackLoader {
    pub fn new(_: &App) -> Self {
        Self {}
    }

    fn convert(&self, _: &Path) -> Result<PackAsset> {
        Err("loading a manifest needs bevy_palswap's `watch` feature; or load the pack that `palswap build` makes"
            .into())
    }
}
