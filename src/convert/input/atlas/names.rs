//! What the names of frames say. Aseprite makes them from the sprite's title, a layer, a tag and a
//! frame number, in a format that the user chooses.

/// A name as its words, in lower case with a space on each side, so that `Hero_Walk` holds `walk`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Words(String);

/// Longer than real names, and short enough to compare each with each.
const LONGEST: usize = 160;

impl Words {
    pub fn of(name: &str) -> Self {
        let name = name.chars().take(LONGEST).collect::<String>().to_lowercase();
        let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        Self(words.fold(" ".into(), |all, word| all + word + " "))
    }

    pub fn text(&self) -> &str {
        self.0.trim()
    }

    /// Where `part` is, as whole words: the last place that it ends.
    pub fn find(&self, part: &Self) -> Option<usize> {
        self.0.rfind(&part.0).filter(|_| !part.text().is_empty()).map(|start| start + part.0.len())
    }

    pub fn without(&self, part: &Self) -> Self {
        match self.find(part) {
            Some(end) => Self([&self.0[..end - part.0.len()], " ", &self.0[end..]].concat()),
            None => self.clone(),
        }
    }
}

/// A frame's name, apart from its number and the sprite's extension.
pub struct Name {
    pub stem: String,
    pub number: Option<i64>,
}

impl Name {
    /// `numbered` are the tags and layers whose own names end in a digit.
    pub fn parse(name: &str, numbered: &[Words]) -> Self {
        let name = match name.rsplit_once('.') {
            Some((stem, kind))
                if ["ase", "aseprite", "png", "gif"].iter().any(|known| kind.eq_ignore_ascii_case(known)) =>
            {
                stem
            }
            _ => name,
        };
        let end = name.rfind(|letter: char| letter.is_ascii_digit()).map_or(0, |last| last + 1);
        let start = name[..end].trim_end_matches(|letter: char| letter.is_ascii_digit()).len();
        let is_label = |&cut: &usize| {
            let words = Words::of(&name[..cut]);
            numbered.iter().any(|label| words.0.ends_with(&label.0))
        };
        let start = (start + 1..=end.min(start + 4)).rev().find(is_label).unwrap_or(start);
        match name[start..end].parse::<i32>() {
            Ok(number) => Self { stem: [&name[..start], &name[end..]].concat(), number: Some(number.into()) },
            Err(_) => Self { stem: name.into(), number: None },
        }
    }
}
