use image::{ImageEncoder, ImageFormat};
use palswap::{Color, Image, Look};

use crate::support::*;

const RGBA: u8 = 6;
const INDEXED: u8 = 3;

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
    assert_mentions(&folder.write("a.png", file(&[&rows[..5], &[&[0, 0, 2, 0]]].concat())).warning(), &["2,5"]);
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
        let convert = |rows: &[Vec<u8>]| {
            let per_byte = usize::from(8 / depth);
            let byte = |indices: &[u8]| {
                (0..per_byte).fold(0, |byte, place| byte << depth | indices.get(place).unwrap_or(&highest))
            };
            let packed: Vec<Vec<u8>> = rows.iter().map(|row| row.chunks(per_byte).map(byte).collect()).collect();
            let packed: Vec<_> = packed.iter().map(Vec::as_slice).collect();
            folder
                .write("a.png", raw_png([width, 4], depth, INDEXED, &[(b"PLTE", &rgb(&colors))], &packed))
                .convert()
                .unwrap()
        };
        let mut expected = Image::from_fn(width, 4, |x, y| colors[usize::from(rows[y as usize][x as usize])]);
        assert_same(&bake(&convert(&rows).pack, 0, Look::default()), &expected);
        assert_eq!(convert(&rows).warning(), None);

        let x = random.usize(..width as usize);
        rows[3][x] = highest;
        expected[(x as u32, 3)] = Color::BLACK;
        assert_same(&bake(&convert(&rows).pack, 0, Look::default()), &expected);
        assert_mentions(&convert(&rows).warning().unwrap(), &["a.png", &format!("at {x},3 has index {highest}")]);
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
    let cases: [(Vec<u8>, &[&str]); 10] = [
        (raw_png([1, 1], 8, INDEXED, &[(b"PLTE", &[1; 4])], &[&[0]]), &["4 bytes"]),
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
fn a_fourth_byte_that_is_not_declared_is_alpha_unless_it_is_all_zeros() {
    let art =
        Image::from_fn(2, 2, |x, y| [BLUE[0], BLUE[1].with_alpha(77), Color::CLEAR, OUTLINE][(y * 2 + x) as usize]);
    for (stored, expected) in
        [(art.clone(), art.clone()), (map(&art, |pixel| pixel.with_alpha(0)), map(&art, |pixel| pixel.with_alpha(255)))]
    {
        let bgra = |image: &Image| {
            Vec::from_iter(image.pixels().iter().flat_map(|pixel| [pixel.b, pixel.g, pixel.r, pixel.a]))
        };
        let bmp = |height: i32, image: &Image| {
            let header = [70, 0, 54, 40, 2, height, 32 << 16 | 1, 0, 16, 0, 0, 0, 0].map(i32::to_le_bytes);
            [b"BM", header.as_flattened(), &bgra(image)].concat()
        };
        let bottom_up = mirrored(&stored, false, true);
        let tga = [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 32, 0], &bgra(&bottom_up)[..]].concat();
        for (name, file) in [("a.bmp", bmp(2, &bottom_up)), ("a.bmp", bmp(-2, &stored)), ("a.tga", tga)] {
            assert_same(&as_drawn(convert_file(name, file)), &expected);
        }
    }
}

#[test]
fn sheets_with_no_visible_pixel_get_one_warning() {
    let folder = Folder::with_manifest("[[sheets]]\nfiles = ['*.png']");
    let warning =
        folder.png("a.png", &strip(&BLUE)).png("b.png", &Image::new(2, 2)).png("c.png", &Image::new(1, 1)).warning();
    assert_mentions(&warning, &["b.png: it has no visible pixel", "1 more"]);
    assert_mentions(&folder.run(&["check"]).0, &["b.png", "c.png"]);
}

#[test]
fn reordered_slots_are_refused_and_placeholder_colours_get_one_warning() {
    let folder = Folder::new();
    let manifest = PALETTE.replace("key = 1", "slots = [1, 2, 3]") + "[[sheets]]\nfiles = ['*.png']\nindexed = true";
    folder.write("palswap.toml", manifest);
    assert_eq!(folder.write("a.png", indexed_png(&[OUTLINE, BLUE[0], BLUE[1], BLUE[2]], &[0, 1, 2, 3])).warning(), "");
    let sorted = indexed_png(&[BLUE[2], BLUE[1], BLUE[0], OUTLINE, RED[0]], &[3, 2, 1, 0]);
    assert_fails(folder.write("a.png", sorted).build(), &["a.png", "reordered", "#203060", "slot 2, not 1"]);
    let stripped = indexed_png(&[BLUE[1], OUTLINE], &[1, 0]);
    assert_fails(folder.write("a.png", stripped).build(), &["reordered", "slot 0, not 2"]);

    let placeholder = indexed_png(&[0, 0x111111, 0x222222, 0x333333].map(Color::hex), &[1, 2, 3]);
    let warning = folder.write("a.png", &placeholder).write("b.png", &placeholder).warning();
    assert_mentions(&warning, &["a.png", "`faction` hold other colours", "1 more"]);
    assert_same(&bake(&folder.build().unwrap(), 1, faction("red")), &strip(&RED));
}
