//! An app that draws into an image.

use std::time::Duration;

use bevy::{
    asset::RenderAssetUsages,
    camera::RenderTarget,
    image::ImageSampler,
    log::LogPlugin,
    prelude::*,
    render::{
        RenderPlugin,
        gpu_readback::{Readback, ReadbackComplete},
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{Extent3d, PollType, TextureDimension, TextureFormat, TextureUsages},
        renderer::RenderDevice,
        settings::{WgpuLimits, WgpuSettings, WgpuSettingsPriority},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_palswap::prelude::*;
use palswap::{Appearance, Baker, FrameId};

#[allow(dead_code)]
#[rustfmt::skip]
#[path = "../../../../examples/assets/art.rs"]
pub mod art;

pub const SIDE: u32 = 128;
pub const BLACK: palswap::Color = palswap::Color::BLACK;

pub struct Stage {
    pub app: App,
    pub camera: Entity,
    pub target: Handle<Image>,
}

#[derive(Resource)]
struct Shot(Vec<u8>);

/// Runs `test` with the device's own limits, and with WebGL2's.
pub fn on_each_device(test: impl Fn(Stage)) {
    test(Stage::new());
    let limits = WgpuLimits::downlevel_webgl2_defaults();
    let settings = WgpuSettings { priority: WgpuSettingsPriority::WebGL2, limits, ..default() };
    test(Stage::with(settings, default()).with_art());
}

impl Stage {
    pub fn new() -> Self {
        Self::with(default(), default()).with_art()
    }

    pub fn with(settings: WgpuSettings, assets: AssetPlugin) -> Self {
        let windowless = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
        let renderer =
            RenderPlugin { synchronous_pipeline_compilation: true, render_creation: settings.into(), ..default() };
        let mut plugins = DefaultPlugins.set(windowless).set(renderer).set(assets);
        if std::env::var_os("RUST_LOG").is_none() {
            plugins = plugins.disable::<LogPlugin>();
        }
        let mut app = App::new();
        app.add_plugins((plugins.disable::<PipelinedRenderingPlugin>().disable::<WinitPlugin>(), PalswapPlugin));
        app.insert_resource(ClearColor(Color::BLACK))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        app.finish();
        app.cleanup();

        let mut image = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let target = app.world_mut().add_asset(image);
        let camera = app.world_mut().spawn((Camera2d, RenderTarget::from(target.clone()), IsDefaultUiCamera)).id();
        let mut stage = Self { app, camera, target };
        stage.warm_up();
        stage
    }

    pub fn with_art(mut self) -> Self {
        self.app.add_pack(art::pack());
        self
    }

    /// Bevy loads its own shaders in the background, and draws nothing until it has them.
    fn warm_up(&mut self) {
        let probe = self.spawn(Sprite::from_color(Color::WHITE, Vec2::splat(4.0)));
        self.until(|stage| stage.picture()[(SIDE / 2, SIDE / 2)] == palswap::Color::WHITE);
        self.entity(probe).despawn();
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn stats(&self) -> &PalswapStats {
        self.app.world().resource()
    }

    /// One frame, that much later.
    pub fn advance(&mut self, milliseconds: u64) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(milliseconds))).update();
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    }

    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..1000 {
            self.app.update();
            if is_done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!("it never happened");
    }

    /// The plugin's draw calls in one frame.
    pub fn draws(&mut self) -> usize {
        self.app.update();
        let before = self.stats().draw_calls();
        self.app.update();
        self.stats().draw_calls() - before
    }

    pub fn picture(&mut self) -> palswap::Image {
        // Bevy's own sprites take a few frames to show a change.
        (0..3).for_each(|_| self.app.update());
        let readback = self.spawn(Readback::texture(self.target.clone()));
        self.entity(readback).observe(|done: On<ReadbackComplete>, mut commands: Commands| {
            commands.insert_resource(Shot(done.data.clone()));
        });
        self.until(|stage| {
            stage.app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()).unwrap();
            stage.app.world().contains_resource::<Shot>()
        });
        self.entity(readback).despawn();
        palswap::Image::from_bytes(SIDE, SIDE, self.app.world_mut().remove_resource::<Shot>().unwrap().0).unwrap()
    }

    /// One of Bevy's sprites, of a baked frame.
    pub fn bevy_sprite(&mut self, baked: &palswap::Image) -> Sprite {
        let size = Extent3d { width: baked.width(), height: baked.height(), depth_or_array_layers: 1 };
        let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
        let image = Image::new(size, TextureDimension::D2, baked.bytes().to_vec(), format, usage);
        Sprite::from_image(self.app.world_mut().add_asset(Image { sampler: ImageSampler::nearest(), ..image }))
    }
}

/// The CPU swap, with translucent pixels kept for [`assert_shows`] to pass over.
pub fn baked(frame: FrameId, appearance: impl Into<Appearance>) -> palswap::Image {
    Baker::new(&art::pack(), appearance).unwrap().frame(frame).unwrap()
}

/// Where a sprite with `Anchor::TOP_LEFT` covers the picture from x,y on.
pub fn at(x: u32, y: u32, z: f32) -> (bevy::sprite::Anchor, Transform) {
    let middle = SIDE as f32 / 2.0;
    (bevy::sprite::Anchor::TOP_LEFT, Transform::from_xyz(x as f32 - middle, middle - y as f32, z))
}

/// Checks the opaque pixels of `expected`, and that its clear ones are black.
#[track_caller]
pub fn assert_shows(picture: &palswap::Image, [left, top]: [u32; 2], expected: &palswap::Image) {
    assert!(expected.pixels().iter().any(|pixel| pixel.a == 255));
    for (x, y) in (0..expected.height()).flat_map(|y| (0..expected.width()).map(move |x| (x, y))) {
        let (actual, wanted) = (picture[(left + x, top + y)], expected[(x, y)]);
        match wanted.a {
            0 => assert_eq!(actual, BLACK, "at {x},{y}"),
            255 => assert!(gap(actual, wanted) <= 1, "{x},{y} is {actual}, not {wanted}"),
            _ => {}
        }
    }
}

pub fn gap(a: palswap::Color, b: palswap::Color) -> u8 {
    a.r.abs_diff(b.r).max(a.g.abs_diff(b.g)).max(a.b.abs_diff(b.b))
}
