use image::{ImageEncoder, ImageFormat};
use palswap::{Color, Image, Look, Pack, Playback};

use crate::support::*;

const RGBA: u8 = 6;
const INDEXED: u8 = 3;

fn as_drawn(pack: palswap::Result<Pack>) -> Image {
    bake(&pack.unwrap(), 0, Look::default())
}

fn timing(pack: &Pack, name: &str) -> (Playback, Vec<(u32, f64)>) {
    let animation = pack.animation(pack.find_animation(sheet(pack, 0), name).unwrap()).unwrap();
    (animation.playback(), animation.frames().collect())
}

fn rgb(colors: &[Color]) -> Vec<u8> {
    colors.iter().flat_map(|color| [color.r, color.g, color.b]).collect()
}

#[test]
fn one_picture_gives_one_pack_however_it_is_stored() {
    let art = strip(&[BLUE[1], OUTLINE.with_alpha(77), Color::CLEAR, PALE[0]]);
    let rgba = |chunks: &[(&[u8; 4], &[u8])]| raw_png([4, 1], 8, RGBA, chunks, &[art.bytes()]);
    let deep: Vec<u8> =
        art.bytes().iter().flat_map(|&byte| (u16::from(byte) * 257).saturating_sub(128).to_be_bytes()).collect();
    let mut files = vec![
        raw_png(
            [4, 1],
            8,
            INDEXED,
            &[(b"PLTE", &rgb(&[RED[0], OUTLINE, PALE[0], BLUE[1]])), (b"tRNS", &[0, 77])],
            &[&[3, 1, 0, 2]],
        ),
        raw_png([4, 1], 16, RGBA, &[], &[&deep]),
        rgba(&[(b"gAMA", &100_000u32.to_be_bytes())]),
        rgba(&[(b"iCCP", &[b"p\0\0", &zlib(b"a profile")[..]].concat())]),
    ];
    files.extend([ImageFormat::WebP, ImageFormat::Bmp, ImageFormat::Qoi].map(|format| encoded(&art, format)));
    let expected = convert_file("a.png", rgba(&[])).unwrap();
    for (number, file) in files.iter().enumerate() {
        assert_eq!(convert_file("a.png", file).as_ref(), Ok(&expected), "file {number}");
    }
    assert_same(&as_drawn(convert_file("a.TGA", encoded(&art, ImageFormat::Tga))), &art);
}

#[test]
fn a_failed_match_mentions_the_colour_profile() {
    let folder = Folder::with_manifest("[fixed]\n[[sheets]]\nfiles = ['a.png']");
    let with = |chunks: &[(&[u8; 4], &[u8])]| {
        folder.write("a.png", raw_png([1, 1], 8, RGBA, chunks, &[&[1, 2, 3, 255]])).build().unwrap_err().to_string()
    };
    assert_mentions(&with(&[(b"iCCP", &[b"p\0\0", &zlib(b"a profile")[..]].concat())]), &["colour profile"]);
    assert_mentions(&with(&[(b"gAMA", &45_455u32.to_be_bytes())]), &["colour profile"]);
    assert!(!with(&[]).contains("profile"));
}

#[test]
fn indexed_pngs_keep_their_transparency_at_every_depth() {
    // Each is the indices 1, 0, 1.
    for (depth, row) in [(1, &[0b1010_0000][..]), (2, &[0b0100_0100]), (4, &[0x10, 0x10]), (8, &[1, 0, 1])] {
        for (transparency, alphas) in [(&[][..], [255, 255]), (&[0], [0, 255]), (&[200, 100], [200, 100])] {
            let palette = rgb(&[OUTLINE, BLUE[0]]);
            let chunks = [(b"PLTE", &palette[..]), (b"tRNS", transparency)];
            let file = raw_png([3, 1], depth, INDEXED, &chunks[..1 + transparency.len().min(1)], &[row]);
            let [zero, one] = [OUTLINE.with_alpha(alphas[0]), BLUE[0].with_alpha(alphas[1])];
            assert_same(&as_drawn(convert_file("a.png", file)), &strip(&[one, zero, one]));
        }
    }
}

#[test]
fn a_sheet_that_is_decoded_in_bands_is_whole_and_checked_to_its_end() {
    let (folder, art) = (Folder::with_manifest("[[sheets]]\nfiles = ['a.png']\ngrid = [4, 3]"), noise(1, 8, 12, 20));
    assert_same(&as_drawn(folder.png("a.png", &art).build()), &art);

    let rows: Vec<&[u8]> = vec![&[0, 1, 0, 0]; 6];
    let file = |rows: &[&[u8]]| raw_png([4, 6], 8, INDEXED, &[(b"PLTE", &rgb(&BLUE[..2]))], rows);
    assert_same(
        &as_drawn(folder.write("a.png", file(&rows)).build()),
        &Image::from_fn(4, 6, |x, _| BLUE[usize::from(x == 1)]),
    );
    assert_fails(folder.write("a.png", file(&rows[..5])).build(), &["damaged"]);
    assert_fails(folder.write("a.png", file(&[&rows[..5], &[&[0, 0, 2, 0]]].concat())).build(), &["2,5"]);
    let mut bad_checksum = file(&rows);
    let at = bad_checksum.len() - 13;
    bad_checksum[at] ^= 1;
    assert_fails(folder.write("a.png", bad_checksum).build(), &["damaged"]);
}

#[test]
fn two_slots_of_one_colour_swap_differently() {
    let folder = Folder::new();
    let manifest = "ranges.faction = { source = 'red', slots = [2], ramps.red = ['#ff0000'], ramps.blue = ['#0000ff'] }\n[[sheets]]\nfiles = ['a.png']\n";
    let red = Color::hex(0xff0000);
    folder.write("a.png", raw_png([3, 1], 8, INDEXED, &[(b"PLTE", &rgb(&[OUTLINE, red, red]))], &[&[2, 1, 0]]));
    let blue = |rest: &str| {
        folder.write("palswap.toml", format!("{manifest}{rest}")).build().map(|pack| bake(&pack, 0, faction("blue")))
    };
    assert_same(&blue("indexed = true").unwrap(), &strip(&[Color::hex(0x0000ff), red, OUTLINE]));
    assert_same(&blue("").unwrap(), &strip(&[Color::hex(0x0000ff), Color::hex(0x0000ff), OUTLINE]));
    folder.png("a.png", &strip(&[red]));
    assert_fails(blue("indexed = true"), &["a.png", "indexed"]);
}

#[test]
fn packed_indices_of_any_width_ignore_the_bits_after_a_row_and_name_a_bad_one() {
    let mut random = fastrand::Rng::with_seed(1);
    for (depth, width) in [1, 2, 4].into_iter().flat_map(|depth| (1..=17).map(move |width| (depth, width))) {
        // The highest index is not in the palette, and it is what fills each row's last byte.
        let highest = (1u8 << depth) - 1;
        let colors: Vec<_> = (0..highest).map(|index| distinct(index.into())).collect();
        let mut rows: Vec<Vec<u8>> = (0..4).map(|_| (0..width).map(|_| random.u8(..highest)).collect()).collect();
        let folder = Folder::with_manifest(&format!("[[sheets]]\nfiles = ['a.png']\ngrid = [{width}, 2]"));
        let build = |rows: &[Vec<u8>]| {
            let per_byte = usize::from(8 / depth);
            let byte = |indices: &[u8]| {
                (0..per_byte).fold(0, |byte, place| byte << depth | indices.get(place).unwrap_or(&highest))
            };
            let packed: Vec<Vec<u8>> = rows.iter().map(|row| row.chunks(per_byte).map(byte).collect()).collect();
            let packed: Vec<_> = packed.iter().map(Vec::as_slice).collect();
            folder.write("a.png", raw_png([width, 4], depth, INDEXED, &[(b"PLTE", &rgb(&colors))], &packed)).build()
        };
        let expected = Image::from_fn(width, 4, |x, y| colors[usize::from(rows[y as usize][x as usize])]);
        assert_same(&as_drawn(build(&rows)), &expected);

        let x = random.usize(..width as usize);
        rows[3][x] = highest;
        assert_fails(build(&rows), &[&format!("at {x},3 has index {highest}")]);
    }
}

#[test]
fn a_picture_is_turned_upright_by_its_exif_orientation() {
    let [a, b, c, d, e, f] = [0, 1, 2, 3, 4, 5].map(distinct);
    // Exif's orientations 1 to 8, for the stored rows `a b c` and `d e f`.
    let upright = [
        (3, [a, b, c, d, e, f]),
        (3, [c, b, a, f, e, d]),
        (3, [f, e, d, c, b, a]),
        (3, [d, e, f, a, b, c]),
        (2, [a, d, b, e, c, f]),
        (2, [d, a, e, b, f, c]),
        (2, [f, c, e, b, d, a]),
        (2, [c, f, b, e, a, d]),
    ];
    for (orientation, (width, pixels)) in (1..).zip(upright) {
        let exif = [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0", &[orientation][..], &[0; 7]].concat();
        let mut file = Vec::new();
        let mut encoder = image::codecs::webp::WebPEncoder::new_lossless(&mut file);
        encoder.set_exif_metadata(exif).unwrap();
        encoder.encode(bytemuck::cast_slice(&upright[0].1), 3, 2, image::ExtendedColorType::Rgba8).unwrap();
        let expected = Image::from_fn(width, 6 / width, |x, y| pixels[(y * width + x) as usize]);
        assert_same(&as_drawn(convert_file("a.webp", file)), &expected);
    }
}

#[test]
#[cfg(unix)]
fn a_pipe_among_the_art_is_refused_and_not_waited_for() {
    let folder = Folder::with_manifest("[[sheets]]\nfiles = ['*.png']");
    outcome(std::process::Command::new("mkfifo").arg(folder.path("a.png")).output().unwrap(), &[0]);
    assert_fails(folder.build(), &["a.png", "not a file"]);
}

#[test]
fn damaged_lossy_and_oversized_files_are_refused_with_the_cause() {
    let good = raw_png([2, 1], 8, INDEXED, &[(b"PLTE", &[1; 6]), (b"tRNS", &[0])], &[&[0, 1]]);
    let mut bad_transparency = good.clone();
    bad_transparency[good.windows(4).position(|kind| kind == b"tRNS").unwrap() + 4] = 9;
    let huge_gif = [
        b"GIF89a\0\x40\0\x40\x80\0\0\0\0\0\x01\x01\x01",
        &b",\0\0\0\0\x01\0\x01\0\0\x02\x02\x44\x01\0".repeat(50)[..],
        b";",
    ]
    .concat();
    let cases: [(Vec<u8>, &[&str]); 11] = [
        (raw_png([1, 1], 8, INDEXED, &[(b"PLTE", &[1; 4])], &[&[0]]), &["4 bytes"]),
        (raw_png([2, 1], 8, INDEXED, &[(b"PLTE", &[1; 6])], &[&[0, 2]]), &["1,0", "index 2"]),
        (bad_transparency, &["damaged"]),
        (good[..good.len() - 20].to_vec(), &["damaged"]),
        (raw_png([60_000, 60_000], 8, RGBA, &[], &[]), &["limit of 16384"]),
        (raw_png([9000, 9000], 8, RGBA, &[(b"acTL", &[0, 1, 0, 0, 0, 0, 0, 0])], &[]), &["limit"]),
        (huge_gif, &["limit"]),
        (encoded(&solid(8, 8, OUTLINE), ImageFormat::Jpeg), &["JPEG is lossy", "palswap snap"]),
        (b"version https://git-lfs.github.com/spec/v1".to_vec(), &["git lfs pull"]),
        (b"hello".to_vec(), &["not art"]),
        (Vec::new(), &["empty"]),
    ];
    for (file, message) in cases {
        assert_fails(convert_file("bad.png", file), &[&["bad.png"], message].concat());
    }
}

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
fn json_sheets_are_untrimmed_turned_upright_and_named() {
    let art = noise(1, 3, 2, 5);
    let mut packed = padded(&Image::from_fn(2, 3, |x, y| art[(y, 1 - x)]), [1, 0, 3, 0]);
    packed.paste(&art, 3, 1);
    let turned = r#""frame": {"x":1,"y":0,"w":3,"h":2}, "rotated": true, "spriteSourceSize": {"x":2,"y":1,"w":3,"h":2}, "sourceSize": {"w":6,"h":4}, "pivot": {"x":0.5,"y":1}"#;
    let plain = r#""frame": {"x":3,"y":1,"w":3,"h":2}, "duration": 40"#;
    let meta = r#""meta": {"image": "C:\\old\\name.png", "frameTags": [{"name": "back", "from": 0, "to": 1, "direction": "reverse"}]}, "animations": {"spin": ["a.png", "z.png"]}"#;
    let hash = format!(r#"{{"frames": {{"z.png": {{{turned}}}, "a.png": {{{plain}}}}}, {meta}}}"#);
    let array = format!(
        "\u{feff}{{\"frames\": [{{\"filename\": \"z.png\", {turned}}},\r\n{{\"filename\": \"a.png\", {plain}}}], {meta}}}"
    );

    let folder = Folder::with_manifest("[[sheets]]\nfiles = ['s.json']");
    assert_fails(folder.write("s.json", &hash).build(), &["s.json", "image is missing"]);
    let mut expected = padded(&art, [2, 1, 4, 1]);
    expected.paste(&art, 6, 0);
    for json in [&hash, &array] {
        let pack = folder.png("s.png", &packed).write("s.json", json).build().unwrap();
        assert_same(&bake(&pack, 0, Look::default()), &expected);
        assert_eq!(pack.frame(pack.find_frame(sheet(&pack, 0), "z.png").unwrap()).unwrap().pivot(), [3.0, 4.0]);
        assert_eq!([timing(&pack, "back").1, timing(&pack, "spin").1], [[(1, 0.04), (0, 0.1)]; 2]);
    }
    assert_fails(folder.write("s.json", hash.replace(r#""x":3"#, r#""x":4"#)).build(), &["`a.png`", "outside"]);

    assert_fails(folder.write("s.json", hash.replace("reverse", "sideways")).build(), &["sideways"]);

    let mut stray = Image::new(6, 3);
    stray[(1, 2)] = Color::hex(0x495884);
    let folder = Folder::with_manifest("[fixed]\n[[sheets]]\nfiles = ['s.json']");
    assert_fails(folder.png("s.png", &stray).write("s.json", &hash).build(), &["frame 0 at 1,2"]);
}
