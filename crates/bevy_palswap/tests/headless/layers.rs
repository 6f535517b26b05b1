use bevy::prelude::*;
use bevy_palswap::prelude::*;
use palswap::convert::{Converter, SheetOptions};

use crate::stage::*;

fn picture(rows: &[&str]) -> palswap::Image {
    palswap::Image::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| {
        match rows[y as usize].as_bytes()[x as usize] {
            b'b' => palswap::Color::hex(0x0000ff),
            b'h' => palswap::Color::hex(0xff0000),
            b'o' => palswap::Color::WHITE,
            _ => palswap::Color::CLEAR,
        }
    })
}

#[test]
fn a_layer_follows_its_parents_frame_and_flip_inside_one_outline() {
    let (mut converter, options) = (Converter::new(default()), SheetOptions::default().grid(2, 2));
    converter.add_image("body", picture(&["....", "b.bb"]), options.clone()).add_image(
        "hair",
        picture(&["..h.", "...."]),
        options,
    );
    let pack = converter.run().unwrap().pack;
    on_each_device(|mut stage| {
        stage.app.add_pack(pack.clone());
        let [body, hair] = ["body", "hair"].map(|name| pack.find(name).unwrap());
        let sprite = PalswapSprite { flip_x: true, ..PalswapSprite::new(body.frame(1)) };
        let hero = stage.spawn((sprite, PalswapOutline(Color::WHITE), at(1, 1, 0.0)));
        let anchor = bevy::sprite::Anchor::TOP_LEFT;
        // Through a layer that does not show, as a hat hangs from hair.
        let hidden = PalswapSprite { opacity: 0.0, ..PalswapSprite::new(hair) };
        let between = stage.spawn((hidden, PalswapLayer, bevy::sprite::Anchor::TOP_LEFT, ChildOf(hero)));
        stage.spawn((
            PalswapSprite::new(hair),
            PalswapLayer,
            anchor,
            Transform::from_xyz(0.0, 0.0, 0.1),
            ChildOf(between),
        ));
        assert_shows(&stage.picture(), [0, 0], &picture(&["..o.", ".oho", "obbo", ".oo."]));
        assert_eq!(stage.draws(), 1);
        stage.entity(hero).remove::<PalswapOutline>();
        assert_shows(&stage.picture(), [0, 0], &picture(&["....", "..h.", ".bb.", "...."]));
    });
}
