//! The loaded packs, and the one store that holds them all.

mod asset;
mod loader;

use std::{
    fmt::Display,
    sync::{Mutex, PoisonError},
};

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use palswap::{
    FrameId, Pack, PackId, Packs, Scheme, SheetId, Tint,
    layout::{Limits, Store},
};
use serde::{Deserialize, Serialize};

pub use self::asset::{AddPack, PackAsset};
use crate::{FrameRef, PalswapSystems, PalswapTint, SheetRef};

/// How the player sees every look, such as in colour-blind-safe teams.
#[derive(Resource, Reflect, Clone, Debug, Default, PartialEq, Deref, DerefMut, Serialize, Deserialize)]
#[reflect(opaque, Resource, Default, Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PalswapScheme(pub Scheme);

/// The packs that have been loaded.
#[derive(Resource, Debug)]
pub struct Art {
    pub(crate) store: Store,
    /// Changes whenever a pack comes, goes or is reloaded.
    pub(crate) version: u32,
    loaded: HashMap<AssetId<PackAsset>, Loaded>,
    /// A thousand sprites with one typo log it once.
    reported: Mutex<HashSet<String>>,
}

#[derive(Debug)]
struct Loaded {
    id: PackId,
    sheets: HashMap<String, SheetId>,
}

/// Past so many different errors, one more is no help.
const MOST_REPORTS: usize = 100;

pub(crate) fn plugin(app: &mut App) {
    let store = Store::new(Limits::WEBGL2);
    app.insert_resource(Art { store, version: 1, loaded: default(), reported: default() });
    app.init_asset::<PackAsset>().register_asset_reflect::<PackAsset>();
    app.init_resource::<PalswapScheme>().register_type::<PalswapScheme>();
    let loader = loader::PackLoader::new(app);
    app.register_asset_loader(loader);
    #[cfg(feature = "watch")]
    app.add_systems(PostUpdate, asset::take_saved_art.before(load_packs).in_set(PalswapSystems::Load));
    app.add_systems(PostUpdate, (load_packs, follow_scheme_and_time).chain().in_set(PalswapSystems::Load));
}

impl Art {
    /// Their palettes, sheets and animations, and the CPU swap.
    pub fn packs(&self) -> &Packs {
        self.store.packs()
    }

    /// The frame that a reference stands for. It is `None` while its pack is loading, or if there is no such
    /// frame, which is logged.
    pub fn frame(&self, frame: &FrameRef) -> Option<FrameId> {
        let id = self.sheet(&frame.sheet)?.frame(frame.index);
        self.logged(self.packs().frame(id)).map(|_| id)
    }

    /// A tint, unless it names a range that no pack has, which is logged.
    pub(crate) fn tint<'a>(&self, tint: Option<&'a PalswapTint>) -> Option<&'a Tint> {
        tint.map(|tint| &tint.0).filter(|tint| self.logged(self.store.check_tint(tint)).is_some())
    }

    pub(crate) fn sheet(&self, sheet: &SheetRef) -> Option<SheetId> {
        match sheet {
            SheetRef::Id(id) => (!self.loaded.is_empty()).then_some(*id),
            SheetRef::Named { pack, name } => {
                let loaded = self.loaded.get(&pack.id())?;
                let explained = || self.logged(self.packs().get(loaded.id).and_then(|pack| pack.find(name)));
                loaded.sheets.get(name.as_ref()).copied().or_else(explained)
            }
        }
    }

    /// Logs an error once. With no pack loaded yet, nothing can be called wrong.
    pub(crate) fn logged<T>(&self, outcome: Result<T, impl Display>) -> Option<T> {
        let report = |error| {
            let mut reported = self.reported.lock().unwrap_or_else(PoisonError::into_inner);
            if !self.loaded.is_empty() && reported.len() < MOST_REPORTS && reported.insert(format!("{error}")) {
                error!("{error}");
            }
        };
        outcome.map_err(report).ok()
    }

    /// A reloaded asset takes on the ids of what it replaces, so that constants keep working, unless
    /// another asset with the same content has those too.
    fn load(&mut self, asset: AssetId<PackAsset>, newer: &mut Pack) -> palswap::Result<()> {
        let mut pack = newer.clone();
        let is_alone = |own: &&Loaded| self.loaded.values().filter(|other| other.id == own.id).count() == 1;
        if let Some(older) = self.loaded.get(&asset).filter(is_alone) {
            pack = self.packs().get(older.id)?.clone();
            pack.update(newer.clone());
        }
        self.store.load(&pack)?;
        let sheets = pack.sheets().map(|(id, sheet)| (sheet.name().to_owned(), id)).collect();
        self.loaded.insert(asset, Loaded { id: pack.id(), sheets });
        *newer = pack;
        Ok(())
    }

    fn unload(&mut self, asset: AssetId<PackAsset>) {
        if let Some(gone) = self.loaded.remove(&asset)
            && self.loaded.values().all(|other| other.id != gone.id)
        {
            self.store.unload(gone.id);
        }
    }
}

/// Asset events come after UI's layout, which would show a new pack a frame late.
fn load_packs(mut assets: ResMut<Assets<PackAsset>>, mut art: ResMut<Art>) {
    let gone: Vec<_> = art.loaded.keys().copied().filter(|&id| !assets.contains(id)).collect();
    let new: Vec<_> = assets.iter().filter(|(_, asset)| asset.is_new).map(|(id, _)| id).collect();
    if !gone.is_empty() || !new.is_empty() {
        (art.version, art.reported) = (art.version + 1, default());
    }
    gone.into_iter().for_each(|id| art.unload(id));
    for id in new {
        let Some(asset) = assets.get_mut_untracked(id) else { continue };
        asset.is_new = false;
        if let Err(error) = art.load(id, &mut asset.pack) {
            error!("{error}");
        }
    }
}

fn follow_scheme_and_time(mut art: ResMut<Art>, scheme: Res<PalswapScheme>, time: Res<Time>, mut version: Local<u32>) {
    if std::mem::replace(&mut *version, art.version) != art.version || scheme.is_changed() {
        let outcome = art.store.set_scheme(scheme.0.clone());
        art.logged(outcome);
    }
    art.store.set_time(time.elapsed_secs_f64());
}
