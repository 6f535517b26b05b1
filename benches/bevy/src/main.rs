//! Bevy's sprite renderer as a peer for the frame benchmark, which starts it with a scene file.
//!
//! For each line that it reads it draws a frame and answers with a line. A line that is not empty
//! is a path, and the frame is saved there.

use bevy::{
    asset::RenderAssetUsages,
    camera::RenderTarget,
    image::{CompressedImageFormats, ImageSampler, ImageType},
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{PollType, TextureFormat},
        renderer::RenderDevice,
        view::screenshot::{Screenshot, save_to_disk},
    },
    sprite::Anchor,
    window::ExitCondition,
};

/// The target's size, the PNG of each texture, and for each sprite its texture, its rectangle's
/// x, y, width and height, and its x and y on the screen.
type Scene = ([u32; 2], Vec<String>, Vec<(usize, [f32; 4], [f32; 2])>);

fn main() -> Result {
    let scene = std::env::args().nth(1).ok_or("give a scene file")?;
    let ([width, height], textures, sprites): Scene = serde_json::from_slice(&std::fs::read(scene)?)?;

    let windowless = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let renderer = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    let mut app = App::new();
    // A pipelined frame would end after `update` returns, and could not be timed.
    app.add_plugins(DefaultPlugins.set(windowless).set(renderer).disable::<PipelinedRenderingPlugin>());
    app.insert_resource(ClearColor(Color::BLACK));
    // The sprites count as moving, as they do for the other contestants.
    app.add_systems(Update, |mut places: Query<&mut Transform, With<Sprite>>| {
        places.iter_mut().for_each(|mut place| place.set_changed())
    });
    app.finish();
    app.cleanup();

    let mut images = app.world_mut().resource_mut::<Assets<Image>>();
    let target = images.add(Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None));
    let mut handles = Vec::new();
    for path in textures {
        let (png, usage) = (ImageType::Extension("png"), RenderAssetUsages::default());
        let image = Image::from_buffer(
            &std::fs::read(path)?,
            png,
            CompressedImageFormats::NONE,
            true,
            ImageSampler::nearest(),
            usage,
        )?;
        handles.push(images.add(image));
    }
    app.world_mut().spawn((Camera2d, RenderTarget::from(target.clone()), Msaa::Off));
    for (order, &(texture, [left, top, across, down], [x, y])) in sprites.iter().enumerate() {
        let sprite = Sprite {
            image: handles[texture].clone(),
            rect: Some(Rect::new(left, top, left + across, top + down)),
            ..default()
        };
        let place = Transform::from_xyz(x - width as f32 / 2.0, height as f32 / 2.0 - y, order as f32 / 1024.0);
        app.world_mut().spawn((sprite, Anchor::TOP_LEFT, place));
    }

    for line in std::io::stdin().lines() {
        let path = line?;
        if !path.is_empty() {
            app.world_mut().spawn(Screenshot::image(target.clone())).observe(save_to_disk(path.clone()));
        }
        // A screenshot takes a few frames to arrive.
        for _ in 0..if path.is_empty() { 1 } else { 6 } {
            app.update();
            app.world().resource::<RenderDevice>().wgpu_device().poll(PollType::wait_indefinitely())?;
        }
        println!("done");
    }
    Ok(())
}
