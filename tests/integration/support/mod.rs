//! Art to test with, and the right answers worked out the slow and plain way.
#![allow(dead_code, reason = "each test binary uses only some of it")]

pub mod aseprite;
pub mod gpu;
pub mod masks;

use std::{
    collections::BTreeMap,
    fmt::Debug,
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use palswap::{
    Baker, Choice, Color, Image, Look, Pack, Palette, Playback, Result, SheetId,
    convert::{Conversion, Converter, SheetOptions},
};

pub const BLUE: [Color; 3] = [Color::hex(0x203060), Color::hex(0x485884), Color::hex(0x80a0f0)];
pub const RED: [Color; 3] = [Color::hex(0x601010), Color::hex(0xb03030), Color::hex(0xff9070)];
pub const GREEN: [Color; 3] = [Color::hex(0x104020), Color::hex(0x30a040), Color::hex(0xa0f080)];
pub const PALE: [Color; 2] = [Color::hex(0xd09070), Color::hex(0xffd0b0)];
pub const DARK: [Color; 2] = [Color::hex(0x503020), Color::hex(0x805030)];
pub const OUTLINE: Color = Color::hex(0x101018);

pub const PALETTE: &str = r##"
[ranges.faction]
source = "blue"
key = 1
ramps.blue = ["#203060", "#485884", "#80a0f0"]
ramps.red = ["#601010", "#b03030", "#ff9070"]
ramps.green = ["#104020", "#30a040", "#a0f080"]

[ranges.skin]
source = "pale"
ramps.pale = ["#d09070", "#ffd0b0"]
ramps.dark = ["#503020", "#805030"]
"##;

pub fn palette() -> Palette {
    Palette::from_toml(PALETTE).unwrap()
}

pub fn faction(ramp: &'static str) -> Choice {
    Choice::named("faction", ramp)
}

pub fn options() -> SheetOptions {
    SheetOptions::default()
}

/// Sheets called 0, 1, and so on.
pub fn try_pack(palette: Palette, sheets: impl IntoIterator<Item = (Image, SheetOptions)>) -> Result<Pack> {
    let mut converter = Converter::new(palette);
    for (number, (image, options)) in sheets.into_iter().enumerate() {
        converter.add_image(number.to_string(), image, options);
    }
    Ok(converter.run()?.pack)
}

pub fn pack_of(images: &[Image]) -> Pack {
    try_pack(palette(), images.iter().map(|image| (image.clone(), options()))).unwrap()
}

pub fn sheet(pack: &Pack, number: usize) -> SheetId {
    pack.sheets().nth(number).unwrap().0
}

pub fn bake(pack: &Pack, number: usize, look: impl Into<Look>) -> Image {
    Baker::new(pack, look).unwrap().sheet(sheet(pack, number)).unwrap()
}

pub fn strip(colors: &[Color]) -> Image {
    Image::from_fn(colors.len() as u32, 1, |x, _| colors[x as usize])
}

pub fn solid(width: u32, height: u32, color: Color) -> Image {
    Image::from_fn(width, height, |_, _| color)
}

pub fn map(image: &Image, mut change: impl FnMut(Color) -> Color) -> Image {
    Image::from_fn(image.width(), image.height(), |x, y| change(image[(x, y)]))
}

/// The contract's swap: a pixel with a shade's RGB takes the ramp's colour, and their alphas multiply.
pub fn swapped(image: &Image, from: &[Color], to: &[Color]) -> Image {
    map(image, |pixel| match from.iter().position(|shade| shade.with_alpha(pixel.a) == pixel) {
        Some(shade) => to[shade].with_alpha((f64::from(pixel.a) * f64::from(to[shade].a) / 255.0).round() as u8),
        None => pixel,
    })
}

/// The `number`th of many different opaque colours, none of them near a shade.
pub fn distinct(number: usize) -> Color {
    Color::rgba(number as u8, (number >> 8) as u8, 1 + (number >> 16) as u8, 255)
}

/// Noise of shades and `fixed` other colours, with partial alpha and with RGB hidden under alpha 0.
pub fn noise(seed: u64, width: u32, height: u32, fixed: usize) -> Image {
    let mut random = fastrand::Rng::with_seed(seed);
    let colors: Vec<_> =
        (0..fixed).map(|_| Color::hex(random.u32(..1 << 24)).with_alpha([255, 255, 90][random.usize(..3)])).collect();
    Image::from_fn(width, height, |_, _| match random.u8(..8) {
        0 => Color::hex(random.u32(..1 << 24)).with_alpha(0),
        1 => BLUE[random.usize(..3)].with_alpha([255, 128][random.usize(..2)]),
        2 => PALE[random.usize(..2)],
        _ => colors[random.usize(..fixed)],
    })
}

/// `image` inside a transparent margin: left, top, right and bottom.
pub fn padded(image: &Image, [left, top, right, bottom]: [u32; 4]) -> Image {
    let mut canvas = Image::new(left + image.width() + right, top + image.height() + bottom);
    canvas.paste(image, left, top);
    canvas
}

pub fn mirrored(image: &Image, in_x: bool, in_y: bool) -> Image {
    let (width, height) = (image.width(), image.height());
    Image::from_fn(width, height, |x, y| {
        image[(if in_x { width - 1 - x } else { x }, if in_y { height - 1 - y } else { y })]
    })
}

/// Pixels of alpha 0 are equal whatever their RGB.
#[track_caller]
pub fn assert_same(actual: &Image, expected: &Image) {
    assert_within(actual, expected, 0);
}

#[track_caller]
pub fn assert_within(actual: &Image, expected: &Image, tolerance: u8) {
    assert_eq!((actual.width(), actual.height()), (expected.width(), expected.height()));
    let differs = |(a, b): (&Color, &Color)| (a.a, b.a) != (0, 0) && gap(*a, *b) > tolerance;
    if let Some(at) = actual.pixels().iter().zip(expected.pixels()).position(differs) {
        let (x, y) = (at as u32 % actual.width(), at as u32 / actual.width());
        panic!("the pixel at {x},{y} is {}, not {}", actual[(x, y)], expected[(x, y)]);
    }
}

pub fn gap(a: Color, b: Color) -> u8 {
    a.r.abs_diff(b.r).max(a.g.abs_diff(b.g)).max(a.b.abs_diff(b.b)).max(a.a.abs_diff(b.a))
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

#[track_caller]
pub fn assert_fails<T: Debug>(outcome: Result<T>, parts: &[&str]) {
    assert_mentions(&outcome.unwrap_err().to_string(), parts);
}

/// Through the `image` crate, so not through palswap's own reader.
pub fn open(path: impl AsRef<Path>) -> Image {
    let path = path.as_ref();
    let image = image::open(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())).into_rgba8();
    Image::from_bytes(image.width(), image.height(), image.into_raw()).unwrap()
}

pub fn encoded(image: &Image, format: image::ImageFormat) -> Vec<u8> {
    let mut image = image::DynamicImage::from(
        image::RgbaImage::from_raw(image.width(), image.height(), image.bytes().to_vec()).unwrap(),
    );
    if format == image::ImageFormat::Jpeg {
        image = image.into_rgb8().into();
    }
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A PNG of any chunks, with `rows` as its unfiltered samples.
pub fn raw_png(size: [u32; 2], depth: u8, color_type: u8, chunks: &[(&[u8; 4], &[u8])], rows: &[&[u8]]) -> Vec<u8> {
    let header = [size.map(u32::to_be_bytes).as_flattened(), &[depth, color_type, 0, 0, 0]].concat();
    let data = zlib(&rows.iter().flat_map(|row| [&[0], *row].concat()).collect::<Vec<_>>());
    let mut bytes = b"\x89PNG\r\n\x1a\n".to_vec();
    for (kind, data) in [&[(b"IHDR", &header[..])], chunks, &[(b"IDAT", &data), (b"IEND", &[])]].concat() {
        let body = [kind, data].concat();
        bytes.extend([&(data.len() as u32).to_be_bytes(), &body[..], &crc32fast::hash(&body).to_be_bytes()].concat());
    }
    bytes
}

/// As a `PLTE` chunk has them.
pub fn rgb(colors: &[Color]) -> Vec<u8> {
    colors.iter().flat_map(|color| [color.r, color.g, color.b]).collect()
}

/// One row of these slots.
pub fn indexed_png(palette: &[Color], slots: &[u8]) -> Vec<u8> {
    let alphas: Vec<_> = palette.iter().map(|color| color.a).collect();
    raw_png([slots.len() as u32, 1], 8, 3, &[(b"PLTE", &rgb(palette)), (b"tRNS", &alphas)], &[slots])
}

pub fn as_drawn(pack: Result<Pack>) -> Image {
    bake(&pack.unwrap(), 0, Look::default())
}

/// An animation of the first sheet.
pub fn timing(pack: &Pack, name: &str) -> (Playback, Vec<(u32, f64)>) {
    let animation = pack.animation(pack.find_animation(sheet(pack, 0), name).unwrap()).unwrap();
    (animation.playback(), animation.frames().collect())
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6)
}

pub fn oklab(color: Color) -> [f32; 3] {
    use color_spaces::{AlphaColor, Oklab, Srgb};
    AlphaColor::<Srgb>::from_rgb8(color.r, color.g, color.b).convert::<Oklab>().discard_alpha().components
}

pub fn oklab_distance(a: Color, b: Color) -> f32 {
    oklab(a).iter().zip(oklab(b)).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
}

/// The art as a careless pipeline leaves it: its Oklab hue turned, and noise in each channel.
pub fn degraded(image: &Image, degrees: f32, noise: i16, seed: u64) -> Image {
    use color_spaces::{AlphaColor, Oklch, Srgb};
    let mut random = fastrand::Rng::with_seed(seed);
    map(image, |pixel| {
        if pixel.a == 0 {
            return pixel;
        }
        let turned = AlphaColor::<Srgb>::from_rgb8(pixel.r, pixel.g, pixel.b)
            .convert::<Oklch>()
            .map_hue(|hue| hue + degrees)
            .to_rgba8();
        let [r, g, b] = [turned.r, turned.g, turned.b]
            .map(|channel| (i16::from(channel) + random.i16(-noise..=noise)).clamp(0, 255) as u8);
        Color::rgba(r, g, b, pixel.a)
    })
}

/// A temporary folder of files.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a manifest of [`PALETTE`] and `rest`.
    pub fn with_manifest(rest: &str) -> Self {
        let folder = Self::new();
        folder.write("palswap.toml", format!("{PALETTE}\n{rest}"));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn png(&self, name: &str, image: &Image) -> &Self {
        self.write(name, encoded(image, image::ImageFormat::Png))
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn build(&self) -> Result<Pack> {
        Ok(self.convert()?.pack)
    }

    pub fn convert(&self) -> Result<Conversion> {
        Converter::from_manifest(self.path(""))?.run()
    }

    #[track_caller]
    pub fn warning(&self) -> String {
        self.convert().unwrap().warning().unwrap_or_default()
    }

    /// Every file in it, hidden ones too, with its bytes.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let found = glob::glob(&self.path("**/*").to_string_lossy()).unwrap().flatten().filter(|path| path.is_file());
        let name = |path: &Path| path.strip_prefix(self.path("")).unwrap().to_string_lossy().replace('\\', "/");
        found.map(|path| (name(&path), fs::read(&path).unwrap())).collect()
    }

    /// Runs the command line under a `ulimit`, where `-v` is in KiB and `-f` in blocks of 512 bytes.
    pub fn run_within(&self, limit: &str, arguments: &str) -> Output {
        let script = format!("ulimit -c 0; ulimit {limit}; exec '{}' {arguments}", env!("CARGO_BIN_EXE_palswap"));
        let mut shell = Command::new("sh");
        shell.args(["-c", &script]).current_dir(self.path("")).env("RAYON_NUM_THREADS", "2").output().unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_palswap"));
        command.args(arguments).current_dir(self.path(""));
        command
    }

    /// Runs the command line, which must succeed. Gives stdout and stderr.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> (String, String) {
        outcome(self.command(arguments).output().unwrap(), &[0])
    }

    /// Runs the command line, which must report a user's mistake. Gives stderr.
    #[track_caller]
    pub fn refuse(&self, arguments: &[&str]) -> String {
        outcome(self.command(arguments).output().unwrap(), &[1, 2]).1
    }
}

#[track_caller]
pub fn outcome(output: Output, codes: &[i32]) -> (String, String) {
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.code().is_some_and(|code| codes.contains(&code)), "{}\n{out}\n{err}", output.status);
    (out, err)
}

/// One file of any format, converted with [`PALETTE`].
pub fn convert_file(name: &str, contents: impl AsRef<[u8]>) -> Result<Pack> {
    Folder::with_manifest(&format!("[[sheets]]\nfiles = ['{name}']")).write(name, contents).build()
}
