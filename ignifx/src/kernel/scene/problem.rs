//! What is wrong with a file, as a game or a tool sees it.

use std::fmt;

use ignifx_format::Problems;

use crate::assets::LoadError;
use crate::{Code, Error, Result};

/// One thing wrong with a file. It prints as `IGX-0605: file:line:column: message; suggestion`.
///
/// ```
/// use ignifx::prelude::*;
/// use ignifx::scene::SceneSource;
///
/// let text = r#"{"format": "ignifx.scene", "formatVersion": 1, "entities": [{"nmae": "A"}]}"#;
/// let app = App::headless();
/// let problems = app.world().check_scene(SceneSource::text("level", text), LoadOptions::new());
/// assert!(!problems[0].is_error());
/// assert_eq!(problems[0].excerpt(), "\"nmae\"");
/// assert_eq!(problems[0].suggestion(), Some("did you mean `name`?"));
/// ```
#[derive(Clone, Debug)]
pub struct Problem(pub(in crate::kernel) ignifx_format::Problem);

impl Problem {
    /// Which kind of problem it is.
    pub fn code(&self) -> Code {
        Code::new(self.0.code)
    }

    /// Whether it stops a load. Otherwise it is a warning.
    pub fn is_error(&self) -> bool {
        self.0.is_error()
    }

    /// The path or address of its file, which may be a prefab nested in the one that was asked for.
    pub fn file(&self) -> &str {
        self.0.source.name()
    }

    /// Where it starts, both from 1. Columns count characters.
    pub fn line_column(&self) -> (usize, usize) {
        self.0.line_column()
    }

    /// The text at fault: a token, or the bracket that opens an array or object.
    pub fn excerpt(&self) -> &str {
        &self.0.source.text()[self.0.span.clone()]
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it, if that is known.
    pub fn suggestion(&self) -> Option<&str> {
        self.0.suggestion.as_deref()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Problem {}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::new(problem.code(), problem.0.located())
    }
}

/// Runs `read`, and gives its value with the warnings. If it reported errors, fails with the code
/// of the first and a list of several.
pub(super) fn with_problems<T>(
    read: impl FnOnce(&mut Problems) -> Option<T>,
) -> Result<(T, Vec<Problem>)> {
    let mut problems = Problems::default();
    let value = read(&mut problems);
    let (errors, warnings): (Vec<_>, _) =
        problems.into_sorted().into_iter().map(Problem).partition(Problem::is_error);
    let nothing = || Error::new(Code::BAD_STRUCTURE, "the file holds no scene");
    FileErrors(errors).summary().map_or(Ok(()), Err)?;
    value.map(|value| (value, warnings)).ok_or_else(nothing)
}

/// Every error of a file. As the source of a load's error, it lets `check` list them all.
#[derive(Debug)]
pub(in crate::kernel) struct FileErrors(pub Vec<Problem>);

impl FileErrors {
    /// The code of the first, and a list of several.
    fn summary(&self) -> Option<Error> {
        const LISTED: usize = 8;
        let (first, others) = self.0.split_first()?;
        let mut lines = vec![first.0.located()];
        lines.extend(others.iter().take(LISTED - 1).map(Problem::to_string));
        if self.0.len() > LISTED {
            lines.push(format!("and {} more, which `check` lists", self.0.len() - LISTED));
        }
        Some(Error::new(first.code(), lines.join("\n")))
    }

    pub(super) fn into_result(self) -> Result<(), LoadError> {
        self.summary().map_or(Ok(()), |summary| Err(summary.caused_by(self).into()))
    }
}

impl fmt::Display for FileErrors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the errors in the file number {}", self.0.len())
    }
}

impl std::error::Error for FileErrors {}

pub(in crate::kernel) fn log(warnings: &[impl fmt::Display]) {
    const LOGGED: usize = 20;
    warnings.iter().take(LOGGED).for_each(|warning| tracing::warn!("{warning}"));
    if warnings.len() > LOGGED {
        tracing::warn!("and {} more warnings about the same file", warnings.len() - LOGGED);
    }
}
