//! A row of teams to click for each army, and a button that starts the fight.

use bevy::prelude::*;
use bevy_palswap::prelude::*;

use crate::{Side, art, field::Army};

#[derive(Event)]
pub struct Fight;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, open);
}

fn open(mut commands: Commands) {
    let column = Node {
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        margin: UiRect::all(auto()),
        padding: UiRect::all(px(24)),
        row_gap: px(12),
        ..default()
    };
    let lobby = commands.spawn((column, BackgroundColor(Color::srgba_u8(28, 28, 44, 235)))).id();
    for (side, title) in [(Side(0), "The west"), (Side(1), "The east")] {
        commands.spawn((Text::new(title), ChildOf(lobby)));
        let row = commands.spawn((Node::default(), ChildOf(lobby))).id();
        for team in art::faction::ALL {
            let size = Node { width: px(96), height: px(96), ..default() };
            let knight = (PalswapNode::new(art::KNIGHT), PalswapLook::new(team), PalswapAnimation::new("walk"));
            commands.spawn((knight, size, side, ChildOf(row))).observe(choose);
        }
    }
    let button =
        (Node { padding: UiRect::axes(px(32), px(8)), ..default() }, BackgroundColor(Color::srgb_u8(150, 31, 56)));
    commands.spawn((button, children![Text::new("Fight")], ChildOf(lobby))).observe(
        move |_: On<PointerClick>, mut commands: Commands| {
            commands.entity(lobby).despawn();
            commands.trigger(Fight);
        },
    );
}

fn choose(
    click: On<PointerClick>,
    mut choices: Query<(&Side, &PalswapLook, &mut PalswapAnimation), Without<Army>>,
    mut armies: Query<(&Side, &mut PalswapLook), With<Army>>,
) -> Result {
    let (side, look, mut animation) = choices.get_mut(click.entity)?;
    animation.play("attack").queue("walk");
    armies.iter_mut().filter(|(army, _)| *army == side).for_each(|(_, mut colors)| *colors = look.clone());
    Ok(())
}
