//! Frames in UI, through the CPU swap and an `ImageNode`.

use bevy::{
    asset::RenderAssetUsages,
    image::ImageSampler,
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
    ui::UiSystems,
};
use palswap::{Appearance, Filter, FrameId, Range, SheetId};

use crate::{
    Art, FrameRef, PalswapFilter, PalswapScheme, PalswapSystems, PalswapTint,
    animation::{Animated, animate},
    layers::follow,
    look::{self, Worn},
};

/// A UI node that shows a frame in the entity's [`PalswapLook`](crate::PalswapLook), for avatars and lobbies.
///
/// It fills in the image of the entity's `ImageNode`, whose flips, colour and slicing all apply.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(ImageNode, Worn)]
pub struct PalswapNode {
    /// What it shows.
    pub frame: FrameRef,
}

impl PalswapNode {
    /// From a generated constant, or a pack's handle and a sheet's name. See [`FrameRef`].
    pub fn new(frame: impl Into<FrameRef>) -> Self {
        Self { frame: frame.into() }
    }
}

impl Animated for PalswapNode {
    fn frame(&mut self) -> &mut FrameRef {
        &mut self.frame
    }

    fn follow(&mut self, leader: &Self) -> bool {
        std::mem::replace(&mut self.frame.index, leader.frame.index) != leader.frame.index
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<PalswapNode>().add_observer(|removal: On<Remove<PalswapNode>>, mut commands: Commands| {
        commands.entity(removal.entity).queue_silenced(look::undress);
    });
    app.add_systems(
        PostUpdate,
        (animate::<PalswapNode>, follow::<PalswapNode>).chain().in_set(PalswapSystems::Animate),
    );
    app.add_systems(PostUpdate, bake.after(look::find_rows).before(UiSystems::Content).in_set(PalswapSystems::Resolve));
}

fn bake(
    mut nodes: Query<(Ref<PalswapNode>, Ref<Worn>, Option<Ref<PalswapTint>>, &InheritedVisibility, &mut ImageNode)>,
    (art, scheme, filter, time): (Res<Art>, Res<PalswapScheme>, Res<PalswapFilter>, Res<Time>),
    mut images: If<ResMut<Assets<Image>>>,
    mut cycling: Local<(u32, HashMap<SheetId, bool>)>,
) {
    if cycling.0 != art.version {
        *cycling = (art.version, default());
    }
    for (node, worn, tint, visibility, mut shown) in &mut nodes {
        let Some(frame) = art.frame(&node.frame) else {
            shown.map_unchanged(|shown| &mut shown.image).set_if_neq(ImageNode::default().image);
            continue;
        };
        let cycles = *cycling.1.entry(frame.sheet()).or_insert_with(|| cycles(&art, frame.sheet()));
        let is_changed =
            node.is_changed() || worn.is_changed() || shown.is_changed() || tint.as_ref().is_some_and(Ref::is_changed);
        if !(is_changed || (cycles && visibility.get()) || scheme.is_changed() || filter.is_changed()) {
            continue;
        }
        worn.report(&art);
        let (scheme, tint) = (art.store.scheme().clone(), art.tint(tint.as_deref()).cloned().unwrap_or_default());
        let appearance = Appearance { look: worn.look(), scheme, tint, seconds: time.elapsed_secs_f64() };
        let Some(mut image) = art.logged(image_of(&art, frame, appearance)) else { continue };
        image.sampler = if filter.0 == Filter::Smooth { ImageSampler::linear() } else { ImageSampler::nearest() };
        if images.get(&shown.image) != Some(&image) {
            shown.image = images.add(image);
        }
    }
}

fn cycles(art: &Art, sheet: SheetId) -> bool {
    let ranges = art.packs().get(sheet.pack()).and_then(|pack| pack.ranges_on(sheet));
    ranges.is_ok_and(|ranges| ranges.into_iter().any(Range::cycles))
}

fn image_of(art: &Art, frame: FrameId, appearance: Appearance) -> palswap::Result<Image> {
    let baked = art.packs().baker(frame.sheet().pack(), appearance)?.frame(frame)?;
    let size = Extent3d { width: baked.width(), height: baked.height(), depth_or_array_layers: 1 };
    Ok(Image::new(
        size,
        TextureDimension::D2,
        baked.into_bytes(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    ))
}
