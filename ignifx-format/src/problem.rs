//! What is wrong with a file, as data.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::{Node, Source, Span, limits};

/// The numbers after `IGX-` that files can give.
pub mod code {
    /// A prefab that an instance names cannot be read.
    pub const MISSING_PREFAB: u16 = 301;
    /// A prefab contains an instance of itself.
    pub const PREFAB_CYCLE: u16 = 302;
    /// An entity is its own ancestor.
    pub const PARENT_CYCLE: u16 = 306;
    /// The `format` key is missing or names something else.
    pub const HEADER: u16 = 308;
    /// A number is too large to be finite.
    pub const NOT_FINITE: u16 = 601;
    /// A reference or parent names nothing.
    pub const UNRESOLVED: u16 = 602;
    /// The `formatVersion` is not 1.
    pub const VERSION: u16 = 603;
    /// An instance no longer fits its prefab.
    pub const STALE_INSTANCE: u16 = 604;
    /// A value has the wrong type or shape.
    pub const WRONG_TYPE: u16 = 605;
    /// A value is not among those allowed.
    pub const OUT_OF_RANGE: u16 = 606;
    /// A key is not a known one.
    pub const UNKNOWN_KEY: u16 = 607;
    /// The file is JSON, but not shaped as a scene.
    pub const STRUCTURE: u16 = 608;
    /// An override's path or operation is outside the grammar.
    pub const OVERRIDE_PATH: u16 = 609;
    /// The file is not JSON.
    pub const SYNTAX: u16 = 650;
    /// An object has one key twice.
    pub const REPEATED_KEY: u16 = 2300;
    /// The bytes are not text.
    pub const ENCODING: u16 = 2301;
    /// The file is past one of the limits.
    pub const LIMIT: u16 = 2302;
}

/// Whether a [`Problem`] stops a load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// It is reported, and the load goes on.
    Warning,
    /// The load fails.
    Error,
}

/// One thing wrong with a file. It prints as `IGX-0605: file:line:column: message; suggestion`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Problem {
    /// The number after `IGX-`.
    pub code: u16,
    /// Whether it stops a load.
    pub severity: Severity,
    /// The file that it is in, which may be a prefab nested in the one that was asked for.
    pub source: Arc<Source>,
    /// The bytes of the source's text that are at fault.
    pub span: Span,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub suggestion: Option<String>,
}

impl Problem {
    /// An error at `span`.
    #[cold]
    pub fn error(code: u16, source: &Arc<Source>, span: Span, message: impl Into<String>) -> Self {
        let (source, message) = (source.clone(), message.into());
        Self { code, severity: Severity::Error, source, span, message, suggestion: None }
    }

    /// An error about a whole file, whose text could not be had.
    pub fn in_file(code: u16, name: &str, message: impl Into<String>) -> Self {
        Self::error(code, &Source::new(name, ""), 0..0, message)
    }

    /// Makes it a warning.
    #[must_use]
    pub fn warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// Adds what to do about it.
    #[must_use]
    pub fn suggest(self, suggestion: impl Into<String>) -> Self {
        self.maybe_suggest(Some(suggestion.into()))
    }

    /// Adds what to do about it, if that is known.
    #[must_use]
    pub fn maybe_suggest(self, suggestion: Option<String>) -> Self {
        Self { suggestion: suggestion.or(self.suggestion), ..self }
    }

    /// Whether it stops a load.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Where it starts, both from 1.
    pub fn line_column(&self) -> (usize, usize) {
        self.source.line_column(self.span.start)
    }

    /// All that it prints after the code.
    pub fn located(&self) -> String {
        let (line, column) = self.line_column();
        let text = format!("{}:{line}:{column}: {}", self.source.name(), self.message);
        match &self.suggestion {
            Some(suggestion) => format!("{text}; {suggestion}"),
            None => text,
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "IGX-{:04}: {}", self.code, self.located())
    }
}

impl std::error::Error for Problem {}

/// Collects problems. One in a prefab is listed once, however many instances there are.
#[derive(Clone, Debug, Default)]
pub struct Problems {
    list: Vec<Problem>,
    seen: FxHashSet<(usize, usize, String)>,
    errors: usize,
}

impl Problems {
    /// Adds a problem, unless it is there already or the list is full.
    #[cold]
    pub fn push(&mut self, problem: Problem) {
        let alike = if problem.is_error() { self.errors } else { self.list.len() - self.errors };
        let file = Arc::as_ptr(&problem.source).addr();
        if alike < limits::PROBLEMS
            && self.seen.insert((file, problem.span.start, problem.message.clone()))
        {
            self.errors += usize::from(problem.is_error());
            self.list.push(problem);
        }
    }

    /// The value, or else `None` with the problem added.
    #[inline]
    pub fn take<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.push(problem)).ok()
    }

    /// Adds problems that were found in text made from `node`, as if they had been found there.
    pub fn adopt(&mut self, others: Self, node: Node<'_>, context: &str) {
        for Problem { code, severity, message, suggestion, .. } in others.list {
            let moved = node.error(code, format!("{context}{message}"));
            self.push(Problem { severity, suggestion, ..moved });
        }
    }

    /// Whether any of them stops a load.
    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether there is none, not even a warning.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// The problems, by file and then by place.
    pub fn into_sorted(mut self) -> Vec<Problem> {
        self.list
            .sort_by(|a, b| (a.source.name(), a.span.start).cmp(&(b.source.name(), b.span.start)));
        self.list
    }
}

/// The known name that `written` is most likely a typo of.
pub fn nearest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = written.to_lowercase();
    known
        .into_iter()
        .filter(|name| name.len().abs_diff(written.len()) <= 16)
        .map(|name| (strsim::osa_distance(&written, &name.to_lowercase()), name))
        .filter(|(distance, name)| *distance <= name.len().max(written.len()).div_ceil(3))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

/// The suggestion that goes with [`nearest`].
pub fn did_you_mean<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(written, known).map(|name| format!("did you mean `{name}`?"))
}
