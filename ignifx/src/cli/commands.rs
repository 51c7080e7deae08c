//! The commands of the command line, built-in or a game's own.

use std::process::{ExitCode, Termination};

use clap::{ArgMatches, Args};

use super::report;
use crate::{AppBuilder, Code, Error, Result, host};

type Run = Box<dyn FnOnce(AppBuilder, &ArgMatches) -> Result<ExitCode>>;

pub(super) struct Command {
    pub(super) parser: clap::Command,
    pub(super) run: Run,
}

impl Command {
    pub(super) fn new<A: Args, T: Termination>(
        name: &'static str,
        run: impl FnOnce(AppBuilder, A) -> Result<T> + 'static,
    ) -> Self {
        let run: Run = Box::new(|builder, matches| match A::from_arg_matches(matches) {
            Ok(arguments) => run(builder, arguments).map(T::report),
            Err(usage) => Ok(report::usage(&usage)),
        });
        Self { parser: A::augment_args(clap::Command::new(name)).name(name), run }
    }
}

impl AppBuilder {
    /// Adds `GAME name ARGS` to [`run_cli`](Self::run_cli). `A` derives [`clap::Args`], and its doc
    /// comments are the command's help.
    ///
    /// `run` is given the finished builder, and returns `()` or an `ExitCode`. An error is printed,
    /// and the exit code is then 1. `run_cli` fails with IGX-2452 if the name is taken or malformed.
    pub fn command<A: Args, T: Termination>(
        mut self,
        name: &'static str,
        run: impl FnOnce(AppBuilder, A) -> Result<T> + 'static,
    ) -> Self {
        host::builder_data::<Vec<Command>>(&mut self).push(Command::new(name, run));
        self
    }
}

pub(super) fn check_names(commands: &[Command]) -> Result {
    let mut taken = vec!["help"];
    for parser in commands.iter().map(|command| &command.parser) {
        for name in parser.get_all_aliases().chain([parser.get_name()]) {
            let is_word = name.starts_with(char::is_alphabetic)
                && name.chars().all(|it| it.is_alphanumeric() || it == '-');
            let refuse = |why| Error::new(Code::BAD_COMMAND, format!("the command {name:?} {why}"));
            if !is_word {
                let why = "must begin with a letter, and have only letters, digits and `-`";
                return Err(refuse(why));
            } else if taken.contains(&name) {
                return Err(refuse("exists already; give yours another name"));
            }
            taken.push(name);
        }
    }
    Ok(())
}
