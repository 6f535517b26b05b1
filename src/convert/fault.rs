//! Why work on a file stopped. The file's name is joined to the cause only where it is reported.

use std::{fmt, path::Path};

use crate::{Error, Result};

#[derive(Debug)]
pub(crate) enum Fault {
    /// It cannot succeed.
    Refused(Error),
    /// Other work holds the memory that it needs, so it is to be run again later.
    Crowded,
}

impl Fault {
    pub fn input(cause: impl fmt::Display) -> Self {
        Self::Refused(Error::input(cause))
    }

    pub fn about(self, subject: impl fmt::Display) -> Self {
        match self {
            Self::Refused(error) => Self::Refused(error.about(subject)),
            Self::Crowded => Self::Crowded,
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

/// Names the file in an error about it.
pub(super) fn in_file<E: fmt::Display>(path: &Path) -> impl Fn(E) -> Error {
    move |cause| Error::input(cause).about(path.display())
}

/// One error for all the sheets at fault. It is a limit error if any of theirs is.
pub(super) fn all_of(mut errors: Vec<Error>) -> Result<()> {
    if errors.len() <= 1 {
        return errors.pop().map_or(Ok(()), Err);
    }
    let each: Vec<_> = errors.iter().map(Error::to_string).collect();
    let text = format!("{} sheets cannot be converted:\n{}", each.len(), each.join("\n"));
    let is_limit = errors.iter().any(|error| matches!(error, Error::Limit(_)));
    Err(if is_limit { Error::Limit(text) } else { Error::Input(text) })
}
