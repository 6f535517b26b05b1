//! Looks as plain values: inherited, shared and freed.

use std::sync::Arc;

use bevy::{ecs::entity_disabling::Disabled, platform::collections::HashMap, prelude::*};
use palswap::{Look, LookId};
use serde::{Deserialize, Serialize};

use crate::{Art, PalswapOutline, PalswapSprite, PalswapSystems, layers::SharedOutline};

/// The colours of an entity, and of its descendants that have no look of their own.
///
/// Equal looks share a palette row, which is freed when no entity shows it.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Deref, DerefMut, Serialize, Deserialize)]
#[reflect(opaque, Component, Default, Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PalswapLook(pub Look);

impl PalswapLook {
    /// From a `Choice`, an array of them, or a `Look`.
    pub fn new(look: impl Into<Look>) -> Self {
        Self(look.into())
    }
}

/// The look and outline that a sprite or node shows, wherever they come from.
#[derive(Component, Debug, Default)]
pub(crate) struct Worn {
    /// `None` for the default look.
    row: Option<Arc<Row>>,
    /// The [`Art::version`] that it was found for, or 0 to find it again.
    version: u32,
    /// Why it has the default look instead. That is news only once its own pack has loaded.
    fault: Option<palswap::Error>,
    pub outline: Option<SharedOutline>,
}

#[derive(Debug)]
struct Row {
    id: LookId,
    #[cfg(feature = "ui")]
    look: Look,
}

impl Worn {
    pub fn report(&self, art: &Art) {
        art.logged(self.fault.as_ref().map_or(Ok(()), Err));
    }

    pub fn id(&self) -> LookId {
        self.row.as_ref().map_or_else(default, |row| row.id)
    }

    #[cfg(feature = "ui")]
    pub fn look(&self) -> Look {
        self.row.as_ref().map_or_else(default, |row| row.look.clone())
    }
}

/// By the version of the art too, so that a look is checked against each reload.
#[derive(Resource, Default)]
pub(crate) struct Rows(HashMap<(u32, Look), Arc<Row>>);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Rows>().register_type::<PalswapLook>().add_observer(wake);
    app.add_systems(PostUpdate, (mark_heirs, find_rows, free_rows).chain().in_set(PalswapSystems::Resolve));
}

/// For an entity that has lost its sprite or its node, and may have the other.
pub(crate) fn undress(mut entity: EntityWorldMut) {
    #[cfg(feature = "ui")]
    if entity.contains::<crate::PalswapNode>() {
        return;
    }
    if !entity.contains::<PalswapSprite>() {
        entity.remove::<Worn>();
    }
}

/// No system sees what changes while an entity is disabled.
fn wake(enabling: On<Remove<Disabled>>, mut wearers: Query<&mut Worn, Allow<Disabled>>) {
    if let Ok(mut worn) = wearers.get_mut(enabling.entity) {
        worn.version = 0;
    }
}

fn mark_heirs(
    changed: Query<Entity, Or<(Changed<PalswapLook>, Changed<PalswapOutline>, Changed<ChildOf>)>>,
    mut lost_look: RemovedComponents<PalswapLook>,
    mut lost_outline: RemovedComponents<PalswapOutline>,
    mut orphaned: RemovedComponents<ChildOf>,
    children: Query<&Children>,
    mut wearers: Query<&mut Worn>,
) {
    for root in changed.iter().chain(lost_look.read()).chain(lost_outline.read()).chain(orphaned.read()) {
        for heir in [root].into_iter().chain(children.iter_descendants(root)) {
            if let Ok(mut worn) = wearers.get_mut(heir) {
                worn.version = 0;
            }
        }
    }
}

/// It marks every wearer as changed when the packs do, which has their frames found again too.
pub(crate) fn find_rows(
    mut wearers: Query<(Entity, &mut Worn)>,
    looks: Query<&PalswapLook>,
    outlines: Query<&PalswapOutline>,
    parents: Query<&ChildOf>,
    mut rows: ResMut<Rows>,
    mut art: ResMut<Art>,
) {
    for (entity, mut worn) in &mut wearers {
        if worn.version != art.version {
            let lineage = || [entity].into_iter().chain(parents.iter_ancestors(entity));
            let look = lineage().find_map(|at| looks.get(at).ok());
            let outline = lineage().find_map(|at| Some(SharedOutline::new(at, outlines.get(at).ok()?)));
            *worn = match look.map(|look| rows.share(look, &mut art)).transpose() {
                Ok(row) => Worn { row, version: art.version, fault: None, outline },
                Err(fault) => Worn { row: None, version: art.version, fault: Some(fault), outline },
            };
        }
    }
}

fn free_rows(mut rows: ResMut<Rows>, mut art: ResMut<Art>) {
    for (_, row) in rows.0.extract_if(|_, row| Arc::strong_count(row) == 1) {
        let outcome = art.store.release_look(row.id);
        art.logged(outcome);
    }
}

impl Rows {
    fn share(&mut self, look: &Look, art: &mut Art) -> palswap::Result<Arc<Row>> {
        let key = (art.version, look.clone());
        if let Some(row) = self.0.get(&key) {
            return Ok(Arc::clone(row));
        }
        let row = Arc::new(Row {
            id: art.store.look(look.clone())?,
            #[cfg(feature = "ui")]
            look: look.clone(),
        });
        self.0.insert(key, Arc::clone(&row));
        Ok(row)
    }
}
