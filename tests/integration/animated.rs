//! APNG, GIF and WebP.

use palswap::{Color, Image, Playback};

use crate::support::*;

#[test]
fn an_apng_gives_all_its_frames_composed_and_timed() {
    let (soft, mut bytes) = (BLUE[1].with_alpha(77), Vec::new());
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(3, 0).unwrap();
    encoder.set_sep_def_img(true).unwrap();
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(strip(&[RED[0]; 2]).bytes()).unwrap();
    writer.set_frame_delay(1, 4).unwrap();
    writer.write_image_data(strip(&[OUTLINE, Color::CLEAR]).bytes()).unwrap();
    writer.set_frame_dimension(1, 1).unwrap();
    writer.set_blend_op(png::BlendOp::Over).unwrap();
    for (x, dispose, color) in [(1, png::DisposeOp::Previous, soft), (0, png::DisposeOp::None, PALE[0])] {
        writer.set_frame_position(x, 0).unwrap();
        writer.set_dispose_op(dispose).unwrap();
        writer.write_image_data(strip(&[color]).bytes()).unwrap();
    }
    writer.finish().unwrap();
    let pack = convert_file("a.png", bytes);
    assert_eq!(timing(pack.as_ref().unwrap(), "default"), (Playback::Loop, vec![(0, 0.25), (1, 0.25), (2, 0.25)]));
    assert_same(&as_drawn(pack), &strip(&[OUTLINE, Color::CLEAR, OUTLINE, soft, PALE[0], Color::CLEAR]));
}

#[test]
fn a_gif_gives_all_its_frames() {
    let mut bytes = Vec::new();
    let mut encoder = gif::Encoder::new(&mut bytes, 2, 1, &rgb(&[BLUE[0], OUTLINE, RED[0]])).unwrap();
    for (pixels, delay) in [([0, 2], 5), ([2, 1], 0)] {
        encoder.write_frame(&gif::Frame { delay, ..gif::Frame::from_indexed_pixels(2, 1, pixels, Some(2)) }).unwrap();
    }
    drop(encoder);
    let pack = convert_file("a.gif", bytes);
    assert_eq!(timing(pack.as_ref().unwrap(), "default").1, [(0, 0.05), (1, 0.1)]);
    assert_same(&as_drawn(pack), &strip(&[BLUE[0], Color::CLEAR, BLUE[0], OUTLINE]));
}

#[test]
fn an_interlaced_gif_of_any_small_size_is_read() {
    let mut random = fastrand::Rng::with_seed(1);
    let colors = [BLUE[0], BLUE[1], OUTLINE, PALE[0]];
    for (width, height) in (1..10).flat_map(|width| (1..18).map(move |height| (width, height))) {
        // Long runs make the long codes that the decoder tripped on.
        let slots: Vec<u8> = (0..width * height).map(|_| random.u8(..24).saturating_sub(20)).collect();
        let order =
            [(0, 8), (4, 8), (2, 4), (1, 2)].into_iter().flat_map(|(first, step)| (first..height).step_by(step));
        let stored: Vec<_> = order.flat_map(|y| slots[y * width..][..width].to_vec()).collect();
        let mut gif = gif::Encoder::new(Vec::new(), width as u16, height as u16, &rgb(&colors)).unwrap();
        let frame = gif::Frame::from_indexed_pixels(width as u16, height as u16, stored, None);
        gif.write_frame(&gif::Frame { interlaced: true, ..frame }).unwrap();
        let expected = Image::from_fn(width as u32, height as u32, |x, y| {
            colors[usize::from(slots[y as usize * width + x as usize])]
        });
        assert_same(&as_drawn(convert_file("a.gif", gif.into_inner().unwrap())), &expected);
    }
}

fn riff_chunk(kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    [kind, &(data.len() as u32).to_le_bytes(), data, &[0][..data.len() % 2]].concat()
}

const DISPOSE: u8 = 1;
const REPLACE: u8 = 2;

/// One row of four pixels. Each frame is its x, its flags and its pixels.
fn webp(plays: u8, millis: u8, frames: &[(u8, u8, &[Color])]) -> Vec<u8> {
    let mut body = [
        b"WEBP".to_vec(),
        riff_chunk(b"VP8X", &[0x12, 0, 0, 0, 3, 0, 0, 0, 0, 0]),
        riff_chunk(b"ANIM", &[0, 0, 0, 0, plays, 0]),
    ]
    .concat();
    for &(x, flags, pixels) in frames {
        let header = [x / 2, 0, 0, 0, 0, 0, pixels.len() as u8 - 1, 0, 0, 0, 0, 0, millis, 0, 0, flags];
        body.extend(riff_chunk(b"ANMF", &[&header, &encoded(&strip(pixels), image::ImageFormat::WebP)[12..]].concat()));
    }
    riff_chunk(b"RIFF", &body)
}

#[test]
fn a_webp_frame_disposes_of_only_its_own_rectangle() {
    let ([a, b, c], clear) = (RED, Color::CLEAR);
    let file = webp(0, 50, &[(0, REPLACE, &[a; 4]), (2, DISPOSE, &[b; 2]), (0, 0, &[clear, clear, clear, c])]);
    assert_same(&as_drawn(convert_file("a.webp", &file)), &strip(&[a, a, a, a, a, a, b, b, a, a, clear, c]));
    assert_fails(convert_file("a.webp", &file[..file.len() - 8]), &["cut short"]);
}

#[test]
fn play_counts_and_short_delays_are_as_in_browsers() {
    let files = |plays: u8, millis: u8| {
        let mut apng = Vec::new();
        let mut encoder = png::Encoder::new(&mut apng, 1, 1);
        encoder.set_animated(2, plays.into()).unwrap();
        encoder.set_frame_delay(millis.into(), 1000).unwrap();
        let mut writer = encoder.write_header().unwrap();
        (0..2).for_each(|grey| writer.write_image_data(&[grey]).unwrap());
        writer.finish().unwrap();

        let mut gif = gif::Encoder::new(Vec::new(), 1, 1, &rgb(&RED)).unwrap();
        match plays {
            0 => gif.set_repeat(gif::Repeat::Infinite).unwrap(),
            1 => {}
            _ => gif.set_repeat(gif::Repeat::Finite(u16::from(plays) - 1)).unwrap(),
        }
        for slot in 0..2 {
            gif.write_frame(&gif::Frame {
                delay: u16::from(millis) / 10,
                ..gif::Frame::from_indexed_pixels(1, 1, [slot], None)
            })
            .unwrap();
        }
        [apng, gif.into_inner().unwrap(), webp(plays, millis, &[(0, 0, &RED), (0, 0, &BLUE)])]
    };
    for (plays, millis, playback, seconds) in
        [(0, 10, Playback::Loop, 0.1), (1, 20, Playback::Once, 0.02), (3, 20, Playback::Once, 0.02)]
    {
        for file in files(plays, millis) {
            let steps = [(0, seconds), (1, seconds)].repeat(plays.max(1).into());
            assert_eq!(timing(&convert_file("a.png", file).unwrap(), "default"), (playback, steps));
        }
    }
}
