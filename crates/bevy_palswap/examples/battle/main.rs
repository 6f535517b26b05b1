//! Pick two teams in a lobby, and watch them fight. Click a soldier to make it change sides.

mod field;
mod lobby;

#[allow(dead_code)]
#[rustfmt::skip]
#[path = "../../../../examples/assets/art.rs"]
mod art;

use bevy::{camera::ScalingMode, prelude::*};
use bevy_palswap::prelude::*;

/// The left army is 0 and the right 1.
#[derive(Component, Clone, Copy, PartialEq)]
struct Side(usize);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, PalswapPlugin, field::plugin, lobby::plugin))
        .add_pack(art::pack())
        .add_systems(Startup, |mut commands: Commands| {
            let scaling_mode = ScalingMode::AutoMax { max_width: 640.0, max_height: 360.0 };
            let projection = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
            commands.spawn((Camera2d, Projection::from(projection)));
        })
        .run();
}
