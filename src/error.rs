use std::fmt;

/// What went wrong, with a message written for the person who can fix it.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A file or text cannot be read, written or understood.
    Input(String),
    /// The call cannot be right: an unknown name, a released look, a frame of another pack.
    Usage(String),
    /// Something is past one of the [`limits`](crate::limits), or the device's.
    Limit(String),
    /// There is no usable graphics device.
    Device(String),
}

/// A result whose error is palswap's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Puts the name of the file or sheet at fault before the message.
    #[must_use]
    pub fn about(mut self, subject: impl fmt::Display) -> Self {
        let (Self::Input(text) | Self::Usage(text) | Self::Limit(text) | Self::Device(text)) = &mut self;
        *text = format!("{subject}: {text}");
        self
    }

    pub(crate) fn input(cause: impl fmt::Display) -> Self {
        Self::Input(cause.to_string())
    }

    /// Refuses `name`. It suggests one of the `known` names if that is spelt nearly the same, and else lists the first few.
    pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const LISTED: usize = 16;
        // Edit distance is quadratic, and a name can be a whole line of anything.
        let start = |name: &str| name.chars().take(80).collect::<String>().to_lowercase();
        // Leaving out a file's folder or extension is a slip too, and a shared extension is no likeness.
        let stem = |name: &str| {
            start(name.rsplit('/').next().unwrap_or(name).split('.').find(|part| !part.is_empty()).unwrap_or(name))
        };
        let (wanted, wanted_stem, known) = (start(name), stem(name), Vec::from_iter(known));
        let is_near = |known: &&&str| strsim::osa_distance(&wanted_stem, &stem(known)) <= (wanted_stem.len() + 1) / 3;
        let nearest = known.iter().filter(is_near).min_by_key(|known| strsim::osa_distance(&wanted, &start(known)));
        let listed = known.iter().take(LISTED).map(|known| format!("`{known}`")).collect::<Vec<_>>().join(", ");
        Self::Usage(match (nearest, known.len()) {
            (Some(nearest), _) => format!("there is no {kind} `{name}`; did you mean `{nearest}`?"),
            (None, 0) => format!("there is no {kind} `{name}`, nor any other"),
            (None, ..=LISTED) => format!("there is no {kind} `{name}`, only {listed}"),
            (None, count) => format!("there is no {kind} `{name}`, only {listed} and {} more", count - LISTED),
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Input(text) | Self::Usage(text) | Self::Limit(text) | Self::Device(text)) = self;
        f.write_str(text)
    }
}

/// The same as `Display`, so that `?` in `main` and `unwrap` show many-line messages as written.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
