//! Drawing. Each camera's sprites are sorted and uploaded together. Then each run of them that nothing
//! else comes between is one item of Bevy's transparent phase, and one draw.

mod extract;
mod pipeline;
mod projection;
mod queue;
mod upload;

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use bevy::{
    core_pipeline::core_2d::Transparent2d,
    prelude::*,
    render::{
        GpuResourceAppExt, Render, RenderApp, RenderSystems,
        render_phase::{AddRenderCommand, sort_phase_system},
        renderer::{RenderAdapterInfo, RenderDevice},
        settings::Backends,
    },
};
use palswap::{Filter, layout::Limits};
use serde::{Deserialize, Serialize};

use crate::Art;

/// How sprites are resampled.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Deref, DerefMut, Serialize, Deserialize)]
#[reflect(opaque, Resource, Default, Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PalswapFilter(pub Filter);

/// What the renderer holds, and has done.
#[derive(Resource, Clone, Debug, Default)]
pub struct PalswapStats(Arc<Counts>);

#[derive(Debug, Default)]
struct Counts {
    draw_calls: AtomicUsize,
    looks: AtomicUsize,
    texture_bytes: AtomicUsize,
}

impl PalswapStats {
    /// Draw calls so far.
    pub fn draw_calls(&self) -> usize {
        self.0.draw_calls.load(Ordering::Relaxed)
    }

    /// The different looks in use.
    pub fn looks(&self) -> usize {
        self.0.looks.load(Ordering::Relaxed)
    }

    /// The size of the packs' and looks' textures.
    pub fn texture_bytes(&self) -> usize {
        self.0.texture_bytes.load(Ordering::Relaxed)
    }
}

pub(crate) fn plugin(app: &mut App) {
    let stats = PalswapStats::default();
    app.init_resource::<PalswapFilter>().register_type::<PalswapFilter>().insert_resource(stats.clone());
    if app.get_sub_app(RenderApp).is_none() {
        return;
    }
    app.add_systems(PreStartup, take_device_limits);
    let pipeline = pipeline::SpritePipeline::new(&mut app.world_mut().resource_mut());
    app.sub_app_mut(RenderApp)
        .insert_resource(stats)
        .insert_resource(pipeline)
        .init_gpu_resource::<upload::Gpu>()
        .init_gpu_resource::<extract::Views>()
        .init_gpu_resource::<queue::Compiled>()
        .add_render_command::<Transparent2d, queue::DrawSprites>()
        .add_systems(ExtractSchedule, extract::extract)
        .add_systems(Render, queue::queue.in_set(RenderSystems::PhaseSort).before(sort_phase_system::<Transparent2d>));
}

fn take_device_limits(
    mut art: ResMut<Art>,
    device: If<Res<RenderDevice>>,
    adapter: If<Res<RenderAdapterInfo>>,
) -> Result {
    let mut limits = Limits::WEBGL2;
    limits.texture_side = device.limits().max_texture_dimension_2d;
    limits.texture_layers = device.limits().max_texture_array_layers;
    limits.guesses_texture_kind = Backends::from(adapter.backend) == Backends::GL;
    Ok(art.store.set_limits(limits)?)
}
