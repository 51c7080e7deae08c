//! The two output streams, and problems as rustc would show them.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use ignifx_format::Problem;

use crate::snapshot::{Finding, Verdict};
use crate::{Code, Error, Result};

/// A line longer than this, as in a minified file, is not worth the time it takes to lay out.
const LONGEST_EXCERPT: usize = 10_000;

/// Writes a result to stdout. A reader that has stopped listening, such as `head`, is no failure.
pub(super) fn print(text: impl Display) -> Result {
    let mut stdout = io::stdout().lock();
    match write!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(Code::CANNOT_PRINT, format!("cannot write to stdout: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Prints the help or a mistake in the arguments, and gives the exit code for it.
pub(super) fn usage(usage: &clap::Error) -> ExitCode {
    _ = usage.print();
    ExitCode::from(if usage.use_stderr() { 2 } else { 0 })
}

pub(super) fn error(error: &Error) {
    headline(Level::ERROR, error);
}

pub(super) fn warning(error: &Error) {
    headline(Level::WARNING, error);
}

fn headline(level: Level<'_>, error: &Error) {
    show(Group::with_title(level.primary_title(error.message()).id(error.code().to_string())));
}

pub(super) fn problem(problem: &Problem) {
    let level = if problem.is_error() { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(&problem.message).id(Code::new(problem.code).to_string());
    let (name, text) = (problem.source.name(), problem.source.text());
    let (line, column) = problem.line_column();

    // Only the first line of the culprit is shown: a whole entity would bury the message.
    let start = text.floor_char_boundary(problem.span.start);
    let whole_line = problem.source.line(line);
    let (line_start, excerpt) = (whole_line.start, text[whole_line].trim_end_matches(['\n', '\r']));
    let within = |offset: usize| excerpt.floor_char_boundary(offset.saturating_sub(line_start));

    let group = if text.is_empty() || excerpt.len() > LONGEST_EXCERPT {
        title.element(Origin::path(name).line(line).char_column(column))
    } else {
        let culprit = AnnotationKind::Primary.span(within(start)..within(problem.span.end));
        title.element(Snippet::source(excerpt).path(name).line_start(line).annotation(culprit))
    };
    show(group.elements(problem.suggestion.iter().map(|text| Level::HELP.message(text))));
}

pub(super) fn finding(finding: &Finding) {
    let (level, code) = match finding.verdict {
        Verdict::Refused | Verdict::Lost => (Level::ERROR, Code::BREAKS_SAVES),
        Verdict::Warning => (Level::WARNING, Code::SAVE_CHANGED),
        Verdict::CarriedOver => (Level::NOTE, Code::SAVE_CHANGED),
    };
    let title = format!("{}: {}", finding.verdict, finding.change);
    let place = finding.location.map(|(file, line)| Origin::path(file).line(line as usize));
    let group = Group::with_title(level.primary_title(title).id(code.to_string())).elements(place);
    show(group.elements(finding.help.iter().map(|text| Level::HELP.message(text))));
}

fn show(group: Group<'_>) {
    // Colours are stripped unless stderr is a terminal. If it cannot be written, nothing can be said.
    _ = writeln!(anstream::stderr(), "{}\n", Renderer::styled().render(&[group]));
}

/// `1 file`, `2 files`.
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
