//! The plugin beside Bevy's `Sprite`, in one app: moving sprites in 8 teams, interleaved by z.
//!
//! `cargo bench`, or `cargo bench -- PACK` to add 500 sprites from a pack of your own.

use std::time::{Duration, Instant};

use bevy::{
    asset::RenderAssetUsages,
    camera::RenderTarget,
    image::ImageSampler,
    log::LogPlugin,
    prelude::*,
    render::{
        Render, RenderApp, RenderPlugin, RenderSystems,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{Extent3d, PollType, TextureDimension, TextureFormat},
        renderer::RenderDevice,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    sprite::Anchor,
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_palswap::prelude::*;
use palswap::{
    Baker, FrameId, Pack,
    convert::{Converter, SheetOptions},
};

const SCREEN: UVec2 = UVec2::new(1920, 1080);
const ROUNDS: usize = 3;
/// Even, so that each contestant starts with the same step.
const FRAMES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Contestant {
    Nothing,
    Palswap,
    TextureForEachTeam,
    OneAtlas,
}

struct Scene {
    title: String,
    pack: Pack,
    teams: Vec<Choice>,
    /// Each sprite's frame and place. Its team is its number, wrapped.
    sprites: Vec<(FrameId, Vec2)>,
}

/// When the main world's update ended, and when preparing did.
#[derive(Resource)]
struct Mark(Instant);

#[derive(Resource)]
struct Shot(Vec<u8>);

fn main() -> Result {
    let mut scenes = vec![discs(2_000, 32)?, discs(100_000, 4)?];
    for path in std::env::args().skip(1).filter(|argument| argument != "--bench") {
        scenes.push(Scene::new(&path, Pack::from_bytes(&std::fs::read(&path)?)?, 500));
    }
    let (mut app, target) = app();
    for scene in scenes {
        app.add_pack(scene.pack.clone());
        let mut contestants = vec![Contestant::Nothing, Contestant::Palswap, Contestant::TextureForEachTeam];
        contestants.extend((scene.pack.info().sheets == 1).then_some(Contestant::OneAtlas));
        let (mut times, mut pictures) = (vec![Vec::new(); contestants.len()], Vec::new());
        for round in 0..ROUNDS {
            let mut turns: Vec<_> = contestants.iter().zip(&mut times).collect();
            fastrand::shuffle(&mut turns);
            for (&contestant, times) in turns {
                let entities = scene.spawn(app.world_mut(), contestant)?;
                let picture = settled_picture(&mut app, &target, contestant != Contestant::Nothing);
                pictures.extend((round == 0 && contestant != Contestant::Nothing).then_some(picture));
                times.extend((0..FRAMES).map(|_| frame(&mut app)));
                entities.into_iter().for_each(|entity| _ = app.world_mut().despawn(entity));
            }
        }
        let agree = |other: &Vec<u8>| other.iter().zip(&pictures[0]).all(|(a, b)| a.abs_diff(*b) <= 2);
        assert!(pictures.iter().all(agree), "the pictures differ");
        report(&scene.title, &contestants, &times);
    }
    Ok(())
}

fn report(title: &str, contestants: &[Contestant], times: &[Vec<[Duration; 3]>]) {
    println!("{title}: milliseconds, and times the plugin's, net of the empty frame");
    println!("{:20}{:>20}{:>20}{:>20}", "", "the whole frame", "extract to prepare", "the main world");
    let median = |contestant: usize, part: usize| {
        let mut times: Vec<_> = times[contestant].iter().map(|frame| frame[part].as_secs_f64() * 1e3).collect();
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    };
    for (number, contestant) in contestants.iter().enumerate() {
        let ratio = |part| (median(number, part) - median(0, part)) / (median(1, part) - median(0, part));
        let cells = [0, 1, 2].map(|part| format!("{:12.2} {:6.2}x", median(number, part), ratio(part)));
        println!("{:20}{}", format!("{contestant:?}"), cells.concat());
    }
}

fn app() -> (App, Handle<Image>) {
    let windowless = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let plugins =
        DefaultPlugins.set(windowless).set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
    let mut app = App::new();
    // A pipelined frame would end after `update` returns, and could not be timed.
    app.add_plugins((
        plugins.disable::<PipelinedRenderingPlugin>().disable::<WinitPlugin>().disable::<LogPlugin>(),
        PalswapPlugin,
    ));
    app.insert_resource(ClearColor(Color::BLACK));
    // To and fro by whole pixels, so that every contestant draws the same picture.
    app.add_systems(Update, |mut places: Query<&mut Transform, With<Anchor>>, mut is_back: Local<bool>| {
        *is_back = !*is_back;
        places.iter_mut().for_each(|mut place| place.translation.x += if *is_back { 1.0 } else { -1.0 });
    });
    let mark = |mut commands: Commands| commands.insert_resource(Mark(Instant::now()));
    app.add_systems(Last, mark);
    app.sub_app_mut(RenderApp).add_systems(Render, mark.after(RenderSystems::Prepare).before(RenderSystems::Render));
    app.finish();
    app.cleanup();
    let target =
        app.world_mut().add_asset(Image::new_target_texture(SCREEN.x, SCREEN.y, TextureFormat::Rgba8UnormSrgb, None));
    app.world_mut().spawn((Camera2d, RenderTarget::from(target.clone()), Msaa::Off));
    (app, target)
}

/// The whole frame with the wait for it, the part from extracting to preparing, and the main world's update.
fn frame(app: &mut App) -> [Duration; 3] {
    let start = Instant::now();
    app.update();
    app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()).expect("the device works");
    // Mesa 22.3's lavapipe compiles a shader for each draw of Bevy's sprites, until memory runs out.
    assert!(start.elapsed().as_secs() < 3, "a frame took seconds: this driver is too old to time Bevy's sprites on");
    let [updated, prepared] = [app.world(), app.sub_app(RenderApp).world()].map(|world| world.resource::<Mark>().0);
    [start.elapsed(), prepared - updated, updated - start]
}

/// Runs until Bevy has compiled and uploaded all that it needs.
fn settled_picture(app: &mut App, target: &Handle<Image>, has_sprites: bool) -> Vec<u8> {
    loop {
        (0..4).for_each(|_| _ = frame(app));
        app.world_mut().spawn(Screenshot::image(target.clone())).observe(
            |shot: On<ScreenshotCaptured>, mut commands: Commands| {
                commands.insert_resource(Shot(shot.image.data.clone().unwrap_or_default()));
            },
        );
        (0..4).for_each(|_| _ = frame(app));
        let Shot(picture) = app.world_mut().remove_resource().expect("a screenshot takes under four frames");
        if !has_sprites || picture.chunks(4).any(|pixel| pixel[..3] != [0; 3]) {
            return picture;
        }
    }
}

/// Shaded discs in the example art's team colours.
fn discs(count: usize, side: u32) -> Result<Scene> {
    let palette = Pack::from_bytes(include_bytes!("../../../examples/assets/art.pack"))?.palette().clone();
    let shades = palette.colors(&Choice::ramp("faction", "blue"), &default())?;
    let disc = palswap::Image::from_fn(side, side, |x, y| {
        let distance = (UVec2::new(x, y).as_vec2() + 0.5).distance(Vec2::splat(side as f32 / 2.0)) * 2.0 / side as f32;
        shades.get((distance * shades.len() as f32) as usize).copied().unwrap_or(palswap::Color::CLEAR)
    });
    let pack = Converter::new(palette).add_image("disc", disc, SheetOptions::default()).run()?.pack;
    Ok(Scene::new(&format!("{side}x{side} discs"), pack, count))
}

impl Scene {
    fn new(name: &str, pack: Pack, count: usize) -> Self {
        let all = pack
            .sheets()
            .flat_map(|(id, sheet)| sheet.frames().iter().zip(0..).map(move |(frame, i)| (id.frame(i), frame)));
        let frames: Vec<_> = all.filter(|(_, frame)| pack.art_bounds(frame).is_some()).collect();
        let mut random = fastrand::Rng::with_seed(1);
        let sprite = |_| {
            let (id, frame) = frames[random.usize(..frames.len())];
            let room = SCREEN - UVec2::from(frame.size());
            (id, UVec2::new(random.u32(..room.x), random.u32(..room.y)).as_vec2())
        };
        let (sprites, teams) =
            ((0..count).map(sprite).collect(), pack.palette().ranges()[0].choices().take(8).collect());
        Self { title: format!("{count} of {name}"), teams, sprites, pack }
    }

    fn spawn(&self, world: &mut World, contestant: Contestant) -> Result<Vec<Entity>> {
        let bakers: Vec<_> =
            self.teams.iter().map(|team| Baker::new(&self.pack, team.clone())).collect::<Result<_, _>>()?;
        let mut textures = bevy::platform::collections::HashMap::new();
        let mut entities = Vec::new();
        for (number, &(id, place)) in self.sprites.iter().enumerate().filter(|_| contestant != Contestant::Nothing) {
            let (team, frame) = (number % self.teams.len(), self.pack.frame(id)?);
            let place = (place - SCREEN.as_vec2() / 2.0) * Vec2::new(1.0, -1.0);
            let place = (Anchor::TOP_LEFT, Transform::from_translation(place.extend(number as f32 / 1024.0)));
            if contestant == Contestant::Palswap {
                entities.push(
                    world.spawn((PalswapSprite::new(id), PalswapLook::new(self.teams[team].clone()), place)).id(),
                );
                continue;
            }
            // A texture holds the sheet in these teams, one under the other.
            let teams = if contestant == Contestant::OneAtlas { 0..bakers.len() } else { team..team + 1 };
            let [width, height] = self.pack.sheet(id.sheet())?.size();
            let image = textures.entry((id.sheet(), teams.start)).or_insert_with(|| {
                let sheets = bakers[teams.clone()].iter().flat_map(|baker| baker.sheet(id.sheet()));
                let size = Extent3d { width, height: height * teams.len() as u32, depth_or_array_layers: 1 };
                let bytes = sheets.flat_map(palswap::Image::into_bytes).collect();
                let image = Image::new(
                    size,
                    TextureDimension::D2,
                    bytes,
                    TextureFormat::Rgba8UnormSrgb,
                    RenderAssetUsages::default(),
                );
                world.add_asset(Image { sampler: ImageSampler::nearest(), ..image })
            });
            let corner = UVec2::from(frame.position()) + UVec2::Y * height * (team - teams.start) as u32;
            let rect = Some(URect::from_corners(corner, corner + UVec2::from(frame.size())).as_rect());
            entities.push(world.spawn((Sprite { image: image.clone(), rect, ..default() }, place)).id());
        }
        Ok(entities)
    }
}
