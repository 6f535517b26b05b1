//! Cutting a camera's sprites into runs, and drawing one.

use std::{ops::Range, sync::atomic::Ordering};

use bevy::{
    core_pipeline::{core_2d::Transparent2d, tonemapping::Tonemapping},
    ecs::system::{SystemParamItem, lifetimeless::SRes},
    math::FloatOrd,
    platform::collections::HashMap,
    prelude::*,
    render::{
        camera::ExtractedCamera,
        render_phase::*,
        render_resource::{CachedRenderPipelineId, IndexFormat, PipelineCache},
        view::{ExtractedView, ResolvedCompositingSpace},
    },
    sprite_render::{self, SetSpriteViewBindGroup, SpritePipelineKey},
};

use super::{
    PalswapStats,
    extract::{Sorted, Views},
    pipeline::{Key, SpritePipeline},
};

#[derive(Resource, Default)]
pub struct Compiled(HashMap<Key, CachedRenderPipelineId>);

pub type DrawSprites = (SetItemPipeline, SetSpriteViewBindGroup<0>, DrawRun);

/// It runs when all else is queued, and before the phase is sorted.
pub fn queue(
    cameras: Query<(&ExtractedView, &ExtractedCamera, &Msaa, Option<&Tonemapping>, Option<&ResolvedCompositingSpace>)>,
    (pipeline, bevy_pipeline): (Res<SpritePipeline>, Res<sprite_render::SpritePipeline>),
    draw_functions: Res<DrawFunctions<Transparent2d>>,
    mut views: ResMut<Views>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    (mut compiled, mut cache): (ResMut<Compiled>, ResMut<PipelineCache>),
) {
    let draw_function = draw_functions.read().id::<DrawSprites>();
    for (view, camera, msaa, tonemapping, space) in &cameras {
        let Some(phase) = phases.get_mut(&view.retained_view_entity) else { continue };
        // Bevy removes transient items by swapping, which would shuffle its own sprites where they tie.
        phase.items.retain(|_, item| item.draw_function != draw_function);
        let Some(own) = views.0.get_mut(&view.retained_view_entity.main_entity.id()) else { continue };
        let Some(ready) = &own.ready else { continue };

        let view_key = SpritePipelineKey::from_target_format(view.target_format)
            | SpritePipelineKey::from_msaa_samples(msaa.samples())
            | SpritePipelineKey::from_compositing_space(ResolvedCompositingSpace::space(space))
            | tonemapping
                .filter(|_| !camera.hdr)
                .map_or(SpritePipelineKey::NONE, |&method| tonemapping_key(method, view));
        let key = Key {
            view: view_key,
            variant: ready.variant,
            is_paged: ready.bindings.is_paged,
            tests_depth: ready.tests_depth,
        };
        let pipeline = *compiled
            .0
            .entry(key)
            .or_insert_with(|| cache.queue_render_pipeline(pipeline.describe(&bevy_pipeline, key)));
        // One new tint changes the variant for every sprite, and they must not vanish while it compiles.
        cache.block_on_render_pipeline(pipeline);

        own.runs = runs(&own.order, phase.items.values().map(|item| item.sort_key.0));
        for (number, run) in own.runs.iter().enumerate() {
            phase.add_retained(Transparent2d {
                sort_key: FloatOrd(own.order[run.start].z),
                // A run is no entity. Its number keeps it apart from the others.
                entity: (
                    Entity::from_raw_u32(number as u32).unwrap_or(Entity::PLACEHOLDER),
                    Entity::PLACEHOLDER.into(),
                ),
                pipeline,
                draw_function,
                batch_range: 0..1,
                extracted_index: usize::MAX,
                extra_index: PhaseItemExtraIndex::None,
                indexed: true,
            });
        }
    }
}

/// Splits the sprites at the z of each other item. Where they tie, the sprites go on top.
fn runs(order: &[Sorted], others: impl Iterator<Item = f32>) -> Vec<Range<usize>> {
    let mut cuts: Vec<_> =
        others.map(|z| order.partition_point(|sorted| sorted.z < z)).chain([0, order.len()]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

fn tonemapping_key(method: Tonemapping, view: &ExtractedView) -> SpritePipelineKey {
    let method = match method {
        Tonemapping::None => return SpritePipelineKey::NONE,
        // The default changes no colour, so it need cost nothing.
        Tonemapping::Linear if view.color_grading == default() => return SpritePipelineKey::NONE,
        Tonemapping::Linear => SpritePipelineKey::TONEMAP_METHOD_LINEAR,
        Tonemapping::Reinhard => SpritePipelineKey::TONEMAP_METHOD_REINHARD,
        Tonemapping::ReinhardLuminance => SpritePipelineKey::TONEMAP_METHOD_REINHARD_LUMINANCE,
        Tonemapping::AcesFitted => SpritePipelineKey::TONEMAP_METHOD_ACES_FITTED,
        Tonemapping::AgX => SpritePipelineKey::TONEMAP_METHOD_AGX,
        Tonemapping::SomewhatBoringDisplayTransform => {
            SpritePipelineKey::TONEMAP_METHOD_SOMEWHAT_BORING_DISPLAY_TRANSFORM
        }
        Tonemapping::TonyMcMapface => SpritePipelineKey::TONEMAP_METHOD_TONY_MC_MAPFACE,
        Tonemapping::BlenderFilmic => SpritePipelineKey::TONEMAP_METHOD_BLENDER_FILMIC,
        Tonemapping::KhronosPbrNeutral => SpritePipelineKey::TONEMAP_METHOD_PBR_NEUTRAL,
    };
    SpritePipelineKey::TONEMAP_IN_SHADER | method
}

pub struct DrawRun;

impl RenderCommand<Transparent2d> for DrawRun {
    type Param = (SRes<Views>, SRes<PalswapStats>);
    type ViewQuery = &'static ExtractedView;
    type ItemQuery = ();

    fn render<'w>(
        item: &Transparent2d,
        view: &ExtractedView,
        _: Option<()>,
        (views, stats): SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let own = &views.into_inner().0[&view.retained_view_entity.main_entity.id()];
        let (Some(ready), run) = (&own.ready, &own.runs[item.entity().index_u32() as usize]) else {
            return RenderCommandResult::Skip;
        };
        pass.set_bind_group(1, &ready.bindings.store, &[]);
        pass.set_bind_group(2, &ready.bindings.sprites, &[]);
        pass.set_index_buffer(ready.bindings.indices.slice(..), IndexFormat::Uint32);
        pass.draw_indexed(run.start as u32 * 6..run.end as u32 * 6, 0, 0..1);
        stats.0.draw_calls.fetch_add(1, Ordering::Relaxed);
        RenderCommandResult::Success
    }
}
