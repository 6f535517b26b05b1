use palswap::{Camera, Color, DrawOrder, Playback, Sprite};

use crate::support::*;

#[test]
fn animations_loop_bounce_and_stop() {
    let steps = [(4, 0.1), (5, 0.2), (6, 0.1)];
    let options = options()
        .grid(1, 1)
        .animation("loop", Playback::Loop, steps)
        .animation("bounce", Playback::PingPong, steps)
        .animation("once", Playback::Once, steps);
    let pack = try_pack(palette(), [(solid(8, 1, OUTLINE), options)]).unwrap();
    let play = |name| {
        let animation = pack.find_animation(sheet(&pack, 0), name).unwrap();
        (-1..9).map(|tenth| pack.frame_at(animation, f64::from(tenth) / 10.0).index()).collect::<Vec<_>>()
    };
    assert_eq!(play("loop"), [6, 4, 5, 5, 6, 4, 5, 5, 6, 4]);
    assert_eq!(play("bounce"), [5, 4, 5, 5, 6, 5, 5, 4, 5, 5]);
    assert_eq!(play("once"), [4, 4, 5, 5, 6, 6, 6, 6, 6, 6]);

    let bounce = pack.find_animation(sheet(&pack, 0), "bounce").unwrap();
    assert_eq!(pack.animation(bounce).unwrap().duration(), 0.6);
    assert_eq!([f64::NAN, 6e6 + 0.3].map(|seconds| pack.frame_at(bounce, seconds).index()), [4, 6]);
}

#[test]
fn draw_order_matches_a_stable_sort() {
    let (frame, mut random) = (sheet(&pack_of(&[strip(&BLUE)]), 0).frame(0), fastrand::Rng::with_seed(1));
    let keys: Vec<(i16, f32)> = (0..5000)
        .map(|_| ([-300, -1, 0, 2][random.usize(..4)], [0.0, -0.0, 7.0, random.f32() * 2e4 - 1e4][random.usize(..4)]))
        .collect();
    let sprites: Vec<_> = keys.iter().map(|&(layer, y)| Sprite::new(frame).layer(layer).at(0.0, y)).collect();
    let (mut order, mut expected) = (DrawOrder::default(), (0..5000).collect::<Vec<u32>>());
    expected.sort_by_key(|&i| keys[i as usize].0);
    assert_eq!(order.by_layer(&sprites).indices(), expected);
    expected.sort_by(|&a, &b| keys[a as usize].partial_cmp(&keys[b as usize]).unwrap());
    assert!(order.by_y(&sprites).eq(expected.iter().map(|&i| &sprites[i as usize])));
    assert_eq!(order.by_y(&[]).len(), 0);
}

#[test]
fn picking_finds_the_topmost_visible_pixel() {
    let pack = pack_of(&[strip(&[BLUE[0].with_alpha(60), Color::CLEAR, OUTLINE]), solid(3, 1, OUTLINE)]);
    let [holed, wall] = [0, 1].map(|number| Sprite::new(sheet(&pack, number).frame(0)).at(10.0, 20.0));
    let picks = [9.9, 10.5, 11.5, 12.9, 13.0].map(|x| pack.pick([wall, holed, wall.opacity(0.0)], [x, 20.5]));
    assert_eq!(picks, [None, Some(1), Some(0), Some(1), None]);
    assert_eq!(pack.alpha_at(&holed, [10.5, 20.5]), 60);
    assert_eq!(pack.pick([wall], [f32::NAN, 20.5]), None);
}

#[test]
fn a_turned_camera_converts_both_ways() {
    let camera = Camera { rotation: std::f32::consts::FRAC_PI_2, ..Camera::new(101, 60).look_at(5.0, 5.0).zoom(2.0) };
    // Turned clockwise, it has what is below its centre on its right.
    let near = |a: [f32; 2], b: [f32; 2]| (a[0] - b[0]).hypot(a[1] - b[1]) < 1e-4;
    assert!(near(camera.to_screen([5.0, 8.0]), [56.0, 30.0]));
    assert!(near(camera.to_world([56.0, 30.0]), [5.0, 8.0]));
}
