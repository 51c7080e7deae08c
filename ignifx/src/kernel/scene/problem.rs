//! What is wrong with a file, as a game or a tool sees it.

use std::fmt;

use ignifx_format::Problems;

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
    const LISTED: usize = 8;
    let mut problems = Problems::default();
    let value = read(&mut problems);
    let (errors, warnings): (Vec<_>, _) =
        problems.into_sorted().into_iter().map(Problem).partition(Problem::is_error);
    let Some((first, others)) = errors.split_first() else {
        let nothing = || Error::new(Code::BAD_STRUCTURE, "the file holds no scene");
        return value.map(|value| (value, warnings)).ok_or_else(nothing);
    };
    let mut lines = vec![first.0.located()];
    lines.extend(others.iter().take(LISTED - 1).map(Problem::to_string));
    if errors.len() > LISTED {
        lines.push(format!("and {} more, which `check` lists", errors.len() - LISTED));
    }
    Err(Error::new(first.code(), lines.join("\n")))
}

pub(in crate::kernel) fn log(warnings: &[impl fmt::Display]) {
    const LOGGED: usize = 20;
    warnings.iter().take(LOGGED).for_each(|warning| tracing::warn!("{warning}"));
    if warnings.len() > LOGGED {
        tracing::warn!("and {} more warnings about the same file", warnings.len() - LOGGED);
    }
}
