//! Commands under a cap on their memory.
#![cfg(target_os = "linux")]

use palswap::Color;

use crate::support::*;

const TWO_GIB: &str = "-v 2097152";

/// 16,384 pixels wide, and clear but for its last pixel.
fn huge_png(height: u32, color: Color) -> Vec<u8> {
    let (clear, last) = ([0; 2048], [&[0; 2047][..], &[1]].concat());
    let rows = [vec![&clear[..]; height as usize - 1], vec![&last]].concat();
    raw_png([16_384, height], 1, 3, &[(b"PLTE", &rgb(&[color; 2])), (b"tRNS", &[0])], &rows)
}

fn last_pixel(folder: &Folder, name: &str) -> Color {
    let mut reader = png::Decoder::new(std::io::Cursor::new(folder.read(name))).read_info().unwrap();
    let mut last = Color::CLEAR;
    while let Some(row) = reader.next_row().unwrap() {
        last = *bytemuck::cast_slice(row.data()).last().unwrap();
    }
    last
}

#[test]
fn tiny_files_of_huge_pictures_are_refused_under_a_memory_cap() {
    let gif = b"GIF89a\0\x40\0\x40\x80\0\0\0\0\0\x01\x01\x01,\0\0\0\0\x01\0\x01\0\0\x02\x02\x44\x01\0;";
    let mut aseprite = vec![0; 144];
    aseprite[4..14].copy_from_slice(&[0xe0, 0xa5, 1, 0, 0, 0x40, 0, 0x40, 32, 0]);
    aseprite[128] = 16;
    let apng = raw_png([16_384; 2], 8, 6, &[(b"acTL", &[0, 0, 0, 1, 0, 0, 0, 0])], &[]);
    for file in [gif.to_vec(), aseprite, apng, raw_png([16_384; 2], 16, 6, &[], &[])] {
        let folder = Folder::with_manifest("[[sheets]]\nfiles = ['*.png']");
        folder.write("a.png", &file).write("b.png", &file);
        let output = folder.run_within(TWO_GIB, "build -o a.pack");
        assert_mentions(&outcome(output, &[1]).1, &["a.png", "b.png", "limit of the memory"]);
    }
}

#[test]
fn sheets_that_do_not_fit_in_memory_together_are_converted_one_at_a_time() {
    // Each is 768 MiB as RGBA, and clear but for its last pixel.
    let file = huge_png(12_288, OUTLINE);
    let folder = Folder::with_manifest("[[sheets]]\nfiles = ['*.png']");
    folder.write("a.png", &file).write("b.png", &file);
    outcome(folder.run_within("-v 1572864", "build -o a.pack"), &[0]);

    let pack = palswap::Pack::from_bytes(&folder.read("a.pack")).unwrap();
    let bounds: Vec<_> = pack.sheets().map(|(_, sheet)| pack.art_bounds(&sheet.frames()[0])).collect();
    assert_eq!(bounds, [Some([16_383, 12_287, 1, 1]); 2]);
}

#[test]
fn the_largest_sheets_are_baked_and_marked() {
    let folder = Folder::with_manifest("[[sheets]]\nfiles = ['*.png']");
    let stray = Color { r: BLUE[0].r + 1, ..BLUE[0] };
    folder
        .write("a.png", huge_png(16_384, BLUE[0]))
        .write("b.png", huge_png(16_384, stray))
        .run(&["build", "-o", "a.pack"]);
    outcome(folder.run_within(TWO_GIB, "bake a.pack -o cpu --set faction=red"), &[0]);
    assert_eq!([last_pixel(&folder, "cpu/a.png"), last_pixel(&folder, "cpu/b.png")], [RED[0], stray]);
    outcome(folder.run_within(TWO_GIB, "check --mark marks"), &[0]);
    assert_eq!(last_pixel(&folder, "marks/b.png"), Color::hex(0xff00ff));
    assert_mentions(
        &outcome(folder.run_within("-v 1048576", "bake a.pack -o cpu"), &[1]).1,
        &["a.png", "limit of the memory"],
    );
}

#[test]
fn the_largest_sheet_is_baked_on_the_gpu() {
    let folder = Folder::with_manifest("[[sheets]]\nfiles = ['*.png']");
    folder.write("a.png", huge_png(16_384, BLUE[0])).run(&["build", "-o", "a.pack"]);
    outcome(folder.run_within(TWO_GIB, "bake a.pack -o gpu --gpu --set faction=red"), &[0]);
    assert_eq!(last_pixel(&folder, "gpu/a.png"), RED[0]);
}

#[test]
fn ten_thousand_entries_share_their_tables() {
    let fixed: Vec<_> = (0..600).map(|number| distinct(number).to_string()).collect();
    let entry = |number: usize| format!("[[sheets]]\nfiles = ['{number}.png']\npivot = [{number}, 0]\n");
    let folder =
        Folder::with_manifest(&format!("[fixed]\ncolors = {fixed:?}\n{}", String::from_iter((0..10_000).map(entry))));
    (0..10_000).for_each(|number| _ = folder.png(&format!("{number}.png"), &strip(&BLUE)));
    assert_mentions(&outcome(folder.run_within("-v 786432", "build -o a.pack"), &[0]).1, &["sheets: 10000"]);
}

#[test]
fn a_contact_sheet_takes_two_thousand_ranges() {
    let (folder, mut manifest) = (Folder::new(), String::new());
    for range in 0..2000 {
        let shades: Vec<_> = (0..48).map(|shade| distinct(range * 48 + shade)).collect();
        let texts: Vec<_> = shades.iter().map(Color::to_string).collect();
        manifest +=
            &format!("[ranges.r{range}]\nsource = 'a'\nramps = {{ a = {texts:?}, b = {texts:?}, c = {texts:?} }}\n");
        manifest += &format!("[[sheets]]\nfiles = ['{range}.png']\nranges = ['r{range}']\n");
        folder.png(&format!("{range}.png"), &strip(&shades));
    }
    outcome(folder.write("palswap.toml", manifest).run_within(TWO_GIB, "view --png contact.png"), &[0]);
    let mut reader = image::ImageReader::open(folder.path("contact.png")).unwrap();
    reader.no_limits();
    let last = distinct(2000 * 48 - 1);
    assert!(reader.decode().unwrap().as_bytes().as_chunks().0.contains(&[last.r, last.g, last.b, 255]));
}
