use bevy::prelude::*;
use bevy_palswap::prelude::*;

use crate::stage::{art::faction::*, *};

#[test]
fn a_node_shows_its_frame_in_an_inherited_look_and_animates() {
    on_each_device(|mut stage| {
        let panel = stage.spawn((
            Node { left: px(10), top: px(20), align_items: AlignItems::Start, ..default() },
            PalswapLook::new(RED),
        ));
        stage.spawn((PalswapNode::new(art::ARCHER), PalswapAnimation::new("walk"), ChildOf(panel)));
        stage.until(|stage| stage.picture().pixels().iter().any(|&pixel| pixel != BLACK));
        assert_shows(&stage.picture(), [10, 20], &baked(art::ARCHER.frame(0), RED));

        let images = stage.app.world().resource::<Assets<Image>>().len();
        stage.entity(panel).insert(PalswapLook::new(GREEN));
        stage.app.insert_resource(PalswapScheme(Scheme::default().replace(GREEN, WHITE)));
        stage.advance(150);
        assert_shows(&stage.picture(), [10, 20], &baked(art::ARCHER.frame(1), WHITE));
        assert_eq!(stage.app.world().resource::<Assets<Image>>().len(), images);
    });
}

#[test]
fn a_wrong_scheme_or_tint_leaves_a_node_as_it_would_be() {
    let mut stage = Stage::new();
    stage.app.insert_resource(PalswapScheme(Scheme::default().replace(RED, Choice::ramp("faction", "gren"))));
    let tint = PalswapTint("desaturate,only=factoin".parse().unwrap());
    stage.spawn((
        PalswapNode::new(art::MAGE),
        PalswapLook::new(RED),
        tint,
        Node { width: px(32), height: px(32), ..default() },
    ));
    stage.until(|stage| stage.picture().pixels().iter().any(|&pixel| pixel != BLACK));
    assert_shows(&stage.picture(), [0, 0], &baked(art::MAGE.frame(0), RED));
}
