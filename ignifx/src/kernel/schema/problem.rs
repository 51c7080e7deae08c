use std::fmt;

use crate::{Code, Error, Result};

/// One thing that is wrong with a value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// Which kind of problem.
    pub code: Code,
    /// Where it is, in file keys: `a.b`, `list[2].x` or `table["key"]`.
    pub path: String,
    /// What is wrong there.
    pub message: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.code)?;
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.message)
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        let error = Self::new(problem.code, problem.message);
        if problem.path.is_empty() { error } else { error.at(problem.path) }
    }
}

/// Succeeds if there is no problem. Otherwise the error has the code of the first, and lists them.
#[inline]
pub(super) fn fail_if_any(owner: &str, problems: Vec<Problem>) -> Result {
    if problems.is_empty() { Ok(()) } else { Err(summarize(owner, &problems)) }
}

#[cold]
fn summarize(owner: &str, problems: &[Problem]) -> Error {
    const MAX_LISTED: usize = 8;
    let line = |Problem { path, message, .. }: &Problem| match path.as_str() {
        "" => format!("{owner}: {message}"),
        path => format!("{owner}.{path}: {message}"),
    };
    let mut lines = Vec::from_iter(problems.iter().take(MAX_LISTED).map(line));
    if problems.len() > MAX_LISTED {
        lines.push(format!("and {} more", problems.len() - MAX_LISTED));
    }
    Error::new(problems[0].code, lines.join("; "))
}

/// The way to a value, kept on the stack so that a check that passes allocates nothing.
#[derive(Clone, Copy)]
pub(in crate::kernel) enum Path<'a> {
    Root,
    Field(&'a Path<'a>, &'a str),
    Index(&'a Path<'a>, usize),
    Key(&'a Path<'a>, &'a str),
}

impl Path<'_> {
    /// The names, indices and keys that lead here.
    pub fn keys(&self) -> Vec<String> {
        let (parent, key) = match self {
            Self::Root => return Vec::new(),
            Self::Field(parent, key) | Self::Key(parent, key) => (parent, key.to_string()),
            Self::Index(parent, index) => (parent, index.to_string()),
        };
        let mut keys = parent.keys();
        keys.push(key);
        keys
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => Ok(()),
            Self::Field(Self::Root, name) => f.write_str(name),
            Self::Field(parent, name) => write!(f, "{parent}.{name}"),
            Self::Index(parent, index) => write!(f, "{parent}[{index}]"),
            Self::Key(parent, key) => write!(f, "{parent}[{key:?}]"),
        }
    }
}
