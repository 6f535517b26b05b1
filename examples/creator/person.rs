//! A character: a sheet for each layer, and a look.

use palswap::{Choice, Color, Error, Look, Pack, Result, SheetId};

pub const HAIRS: [&str; 4] = ["hair/short.png", "hair/long.png", "hair/bun.png", "hair/crest.png"];
pub const CLOTHES: [&str; 3] = ["clothes/tunic.png", "clothes/robe.png", "clothes/vest.png"];

pub struct Person {
    /// From the bottom up: the body, the clothes and the hair.
    pub layers: [SheetId; 3],
    pub look: Look,
}

impl Person {
    pub fn random(pack: &Pack, random: &mut fastrand::Rng) -> Result<Self> {
        let mut look = Look::from(Choice::color("cloth", Color::hex(random.u32(..1 << 24))));
        for range in ["skin", "hair"] {
            let choices = Vec::from_iter(pack.palette().range(range)?.choices());
            look = look.with(choices[random.usize(..choices.len())].clone());
        }
        let (clothes, hair) = (CLOTHES[random.usize(..CLOTHES.len())], HAIRS[random.usize(..HAIRS.len())]);
        Ok(Self { layers: [pack.find("body.png")?, pack.find(clothes)?, pack.find(hair)?], look })
    }

    /// A line for the look, and one for each layer.
    pub fn to_text(&self, pack: &Pack) -> Result<String> {
        let mut text = format!("{}\n", self.look);
        for layer in self.layers {
            text += &format!("{}\n", pack.sheet(layer)?.name());
        }
        Ok(text)
    }

    pub fn from_text(text: &str, pack: &Pack) -> Result<Self> {
        let [look, body, clothes, hair] = Vec::from_iter(text.trim().lines().map(str::trim))[..] else {
            return Err(Error::Input("a character is a look and three sheets, on a line each".into()));
        };
        let look = look.parse()?;
        pack.palette().check_look(&look)?;
        Ok(Self { layers: [pack.find(body)?, pack.find(clothes)?, pack.find(hair)?], look })
    }
}
