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

    /// Refuses `name`, and suggests the nearest of the `known` names.
    pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        // Edit distance is quadratic, and a name can be a whole line of anything.
        let start = |name: &str| name.chars().take(80).collect::<String>().to_lowercase();
        let wanted = start(name);
        let nearest = known.into_iter().min_by_key(|known| strsim::osa_distance(&wanted, &start(known)));
        Self::Usage(match nearest {
            Some(nearest) => format!("there is no {kind} `{name}`; did you mean `{nearest}`?"),
            None => format!("there is no {kind} `{name}`, nor any other"),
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
