use foldhash::HashMap;

use super::{
    like::Likeness,
    options::{Mask, MaskMode, Weights},
};
use crate::{
    Color, Image, Result,
    color::{byte, unit},
    convert::input::{Art, check_same_size},
    pack::{Mix, luma},
};

/// A mask as a pack holds it: a picture of the sheet's size, with the weight as its alpha.
pub(in crate::convert) struct Plane<'a> {
    pub range: &'a str,
    pub mix: Mix,
    pub image: Image,
}

/// Takes the mask files' pictures out of the art. A layer adds its alpha to the art's.
pub(in crate::convert) fn planes<'a>(art: &mut Art, masks: &'a [Mask]) -> Result<Vec<Plane<'a>>> {
    let mut planes = Vec::new();
    for (number, mask) in masks.iter().enumerate() {
        let (mix, image) = match (&mask.weights, art.masks[number].take()) {
            (&Weights::File(_, mode), Some(picture)) => from_picture(art, picture, mode),
            (Weights::File(..), None) => continue,
            (Weights::Image(picture, mode), _) => {
                check_same_size(&art.image, picture).map_err(|error| error.about("its mask"))?;
                from_picture(art, Image::clone(picture), *mode)
            }
            (&Weights::Like(sample), _) => (Mix::Like, from_hue(art, sample)?),
        };
        planes.push(Plane { range: &mask.range, mix, image });
    }
    Ok(planes)
}

fn from_picture(art: &mut Art, mut mask: Image, mode: MaskMode) -> (Mix, Image) {
    let pairs = mask.pixels_mut().iter_mut().zip(art.image.pixels_mut());
    if mode == MaskMode::Layer {
        for (texel, pixel) in pairs.filter(|(texel, _)| texel.a > 0) {
            let alpha = unit(texel.a) + unit(pixel.a) * (1.0 - unit(texel.a));
            *pixel = if pixel.a == 0 { Color::BLACK } else { *pixel }.with_alpha(byte(alpha));
            texel.a = byte(unit(texel.a) / alpha);
        }
        return (Mix::Layer, mask);
    }
    for (texel, pixel) in pairs {
        *texel = if pixel.a == 0 { Color::CLEAR } else { Color::WHITE.with_alpha(texel.r).faded(texel.a) };
    }
    (if mode == MaskMode::Luma { Mix::Luma } else { Mix::Multiply }, mask)
}

fn from_hue(art: &Art, sample: Color) -> Result<Image> {
    let (likeness, grey) = (Likeness::to(sample)?, byte(luma(sample.encoded())).clamp(1, 254));
    let (mut mask, mut weights) = (Image::try_new(art.image.width(), art.image.height())?, HashMap::default());
    for (texel, &pixel) in mask.pixels_mut().iter_mut().zip(art.image.pixels()).filter(|(_, pixel)| pixel.a > 0) {
        let weight = *weights.entry(pixel.opaque()).or_insert_with(|| likeness.weight(art.color(pixel)));
        *texel = Color::rgba(grey, grey, grey, weight);
    }
    Ok(mask)
}
