use palswap::{
    Baker, Choice, Color, Look, Pack, Playback,
    convert::{Compression, Converter, constants},
};

use crate::support::{masks::masked, *};

/// Art at each depth, with all that a pack can hold. `tests/data/format-1.pack` was made from it.
fn specimen() -> (Pack, Vec<palswap::Image>) {
    let rest = "[looks.home]\nfaction = 'green'\n[schemes.trade]\nramps.faction.red = 'green'\nfixed.'#101018' = '#000000'\n\
                [ranges.water]\nsource = 'a'\nramps.a = ['#0000f0', '#0000ff']\ncycle = { speed = 1 }";
    let palette = palswap::Palette::from_toml(&format!("{PALETTE}{rest}")).unwrap();
    let ramp = |len: u32| {
        palswap::Image::from_fn(len, 2, |x, y| {
            if y == 0 { distinct(x as usize) } else { BLUE[x as usize % 3].with_alpha(200) }
        })
    };
    let small = padded(&strip(&[BLUE[0], OUTLINE, Color::hex(0x0000f0), PALE[1]]), [1, 2, 3, 0]);
    let images = vec![small.clone(), mirrored(&small, true, false), ramp(40), ramp(300)];
    let walking = options().grid(4, 3).pivot(1.5, 3.0).animation("walk", Playback::PingPong, [(1, 0.25), (0, 0.5)]);
    let options = [walking, options().look(palette.look("home").unwrap()), options(), options()];
    (try_pack(palette, images.iter().cloned().zip(options)).unwrap(), images)
}

#[test]
fn a_pack_of_format_1_opens_whole() {
    let (pack, (fresh, images)) = (Pack::from_bytes(include_bytes!("../data/format-1.pack")).unwrap(), specimen());
    assert_eq!(pack.palette(), fresh.palette());
    for (number, image) in images.iter().enumerate() {
        assert_same(&bake(&pack, number, faction("red")), &swapped(image, &BLUE, &RED));
    }
    assert_same(&bake(&pack, 1, Look::default()), &swapped(&images[1], &BLUE, &GREEN));
    let walk = pack.find_animation(sheet(&pack, 0), "walk").unwrap();
    assert_eq!(pack.animation(walk).unwrap().frames().collect::<Vec<_>>(), [(1, 0.25), (0, 0.5)]);
    assert_eq!(pack.frame(sheet(&pack, 0).frame(1)).unwrap().pivot(), [1.5, 3.0]);
}

#[test]
fn packs_of_format_2_open_whole() {
    let art = |name: &str| open(format!("{}/tests/data/format-2/{name}", env!("CARGO_MANIFEST_DIR")));
    for bytes in [&include_bytes!("../data/format-2.pack")[..], include_bytes!("../data/format-2-smallest.pack")] {
        let pack = Pack::from_bytes(bytes).unwrap();
        let [normal, shiny] = [[0x2645a8, 0x3474e0], [0xc82828, 0xfa785a]].map(|ramp| ramp.map(Color::hex));
        assert_same(&bake(&pack, 0, Choice::ramp("coat", "shiny")), &swapped(&art("slime.png"), &normal, &shiny));
        let red = masked(&art("wall.png"), &art("wall_pc.png"), palswap::convert::MaskMode::Luma, Color::hex(0xd83a3c));
        assert_within(&bake(&pack, 1, Choice::ramp("team", "red")), &red, 1);
    }
}

/// The catalog is left out, since another version of Zstandard may write it otherwise.
fn after_the_catalog(pack: &[u8]) -> &[u8] {
    &pack[32 + u32::from_le_bytes(pack[28..32].try_into().unwrap()) as usize..]
}

#[test]
fn smallest_gives_the_same_bytes_on_every_machine() {
    let stored = include_bytes!("../data/format-2-smallest.pack");
    let written = Pack::from_bytes(stored).unwrap().to_bytes(Compression::Smallest).unwrap();
    assert_eq!(after_the_catalog(&written), after_the_catalog(stored));
}

#[test]
fn smallest_packs_of_several_chunks_round_trip_and_are_never_larger_than_best() {
    let rings = |side: u32| {
        palswap::Image::from_fn(side, side, |x, y| distinct(((x * x + y * y).isqrt() * 97 / side % 12) as usize))
    };
    let pack = pack_of(&[rings(1030), rings(40), rings(1100), rings(30)]);
    let both = |pack: &Pack| [Compression::Best, Compression::Smallest].map(|how| pack.to_bytes(how).unwrap());
    let [best, smallest] = both(&pack);
    assert_eq!(Pack::from_bytes(&smallest).unwrap(), pack);
    assert!(smallest.len() < best.len());

    let tile = noise(1, 8, 8, 200);
    let [best, smallest] = both(&pack_of(&[palswap::Image::from_fn(512, 512, |x, y| tile[(x % 8, y % 8)])]));
    assert!(smallest.len() <= best.len());
}

#[test]
fn a_smallest_pack_with_damage_behind_a_good_checksum_is_refused_or_harmless() {
    let bytes = specimen().0.to_bytes(Compression::Smallest).unwrap();
    let mut refused = 0;
    for at in bytes.len() - after_the_catalog(&bytes).len()..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x55;
        let checksum = crc32fast::hash(&damaged[16..]);
        damaged[12..16].copy_from_slice(&checksum.to_le_bytes());
        match Pack::from_bytes(&damaged) {
            Ok(pack) => (0..4).for_each(|number| _ = bake(&pack, number, Look::default())),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 0);
}

#[test]
fn all_compressions_round_trip() {
    for pack in [specimen().0, pack_of(&[]), pack_of(&[palswap::Image::new(3, 3)]), pack_of(&[noise(1, 1200, 1000, 4)])]
    {
        for compression in [Compression::Fast, Compression::Best, Compression::Smallest] {
            assert_eq!(Pack::from_bytes(&pack.to_bytes(compression).unwrap()).unwrap(), pack);
        }
    }
}

#[test]
fn every_truncation_and_flipped_bit_is_refused() {
    let bytes = specimen().0.to_bytes(Compression::Fast).unwrap();
    for len in 0..bytes.len() {
        assert_fails(Pack::from_bytes(&bytes[..len]), &["pack"]);
    }
    for bit in 0..bytes.len() * 8 {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert_fails(Pack::from_bytes(&damaged), &["pack"]);
    }
    assert_fails(Pack::from_bytes(&[&bytes[..8], &[7, 0, 0, 0], &bytes[12..]].concat()), &["version 7", "version 2"]);
}

/// The file around three sections, as `docs/pack-format.md` has it.
fn sealed(sections: &[(u32, Vec<u8>)]) -> Vec<u8> {
    let mut body = vec![0; 8];
    for (len, compressed) in sections {
        body.extend([&len.to_le_bytes(), &(compressed.len() as u32).to_le_bytes(), &compressed[..]].concat());
    }
    [b"PALSWAP\0\x02\0\0\0", &crc32fast::hash(&body).to_le_bytes()[..], &body].concat()
}

#[test]
fn damage_behind_a_good_checksum_is_refused_or_harmless() {
    let bytes = specimen().0.to_bytes(Compression::Fast).unwrap();
    let mut rest = &bytes[24..];
    let sections = [0; 3].map(|_| {
        let len = u32::from_le_bytes(rest[4..8].try_into().unwrap()) as usize;
        zstd::decode_all(&rest.split_off(..8 + len).unwrap()[8..]).unwrap()
    });
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..4000 {
        let mut sections = sections.clone();
        let section = &mut sections[[0, 0, 0, 1, 2][random.usize(..5)]];
        let at = random.usize(..section.len());
        section[at] = [random.u8(..), section[at].wrapping_add(2), 0][random.usize(..3)];
        match Pack::from_bytes(&sealed(
            &sections.map(|section| (section.len() as u32, zstd::encode_all(&section[..], 1).unwrap())),
        )) {
            Ok(pack) => {
                pack.sheets().for_each(|(id, _)| _ = Baker::new(&pack, Look::default()).unwrap().sheet(id).unwrap())
            }
            Err(_) => refused += 1,
        }
    }
    assert!((500..3500).contains(&refused), "{refused}");
}

#[test]
fn a_section_cannot_outgrow_its_stated_size_or_the_limit() {
    let bomb = zstd::encode_all(&vec![0; 1 << 26][..], 1).unwrap();
    assert_fails(Pack::from_bytes(&sealed(&[(100, bomb.clone())])), &["damaged"]);
    assert_fails(Pack::from_bytes(&sealed(&[(1 << 26, bomb)])), &["limit"]);
}

#[test]
fn the_examples_pack_is_current() {
    let assets = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/assets");
    let conversion = Converter::from_manifest(&assets).unwrap().run().unwrap();
    let advice = "run: cargo run --features cli -- build examples/assets --best -o examples/assets/art.pack --constants examples/assets/art.rs";
    assert!(Pack::from_bytes(&std::fs::read(assets.join("art.pack")).unwrap()).unwrap() == conversion.pack, "{advice}");
    assert!(
        std::fs::read_to_string(assets.join("art.rs")).unwrap() == constants(&conversion.pack, "art.pack"),
        "{advice}"
    );
    assert_eq!(conversion.warning(), None);
    assert!(Baker::new(&conversion.pack, Choice::ramp("skintone", "dark")).is_ok());
}
