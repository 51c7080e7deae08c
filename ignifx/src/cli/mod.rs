//! The command line that every game gets: see `docs/command-line.md`.

mod args;
mod check;
mod codes;
mod files;
mod fmt;
mod outputs;
mod record;
mod report;
mod run;
mod schema;

use std::process::ExitCode;

use args::{Arguments, Command};
use clap::Parser;
#[cfg(feature = "dev")]
pub(crate) use run::configure;

use crate::AppBuilder;
use crate::kernel::app::prepare_process;

/// How a command ended that has already said all it has to say.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Passed,
    Failed,
}

impl Verdict {
    fn of(faults: usize) -> Self {
        if faults == 0 { Self::Passed } else { Self::Failed }
    }
}

impl AppBuilder {
    /// Runs the game, or the `check`, `fmt`, `schema` or `dev` command, as the program's arguments say.
    ///
    /// The exit code is 0 on success, 1 for a bad file or a run in which game code failed, and 2
    /// for bad usage.
    pub fn run_cli(self) -> ExitCode {
        let command = match Arguments::try_parse() {
            Ok(arguments) => arguments.command(),
            Err(usage) => {
                _ = usage.print();
                return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
            }
        };
        prepare_process();
        let verdict = match command {
            Command::Run(options) => run::run(self, &options),
            Command::Check(options) => check::check(self, &options),
            Command::Fmt(options) => fmt::fmt(&options),
            Command::Schema => schema::print(self),
            #[cfg(feature = "dev")]
            Command::Dev(options) => crate::dev::run(options).map(|()| Verdict::Passed),
            #[cfg(not(feature = "dev"))]
            Command::Dev { .. } => Err(crate::Error::new(
                crate::Code::NOT_RELOADABLE,
                "this build has no `dev` command; use `cargo run --features ignifx/dev -- dev`",
            )),
        };
        match verdict.inspect_err(report::error) {
            Ok(Verdict::Passed) => ExitCode::SUCCESS,
            Ok(Verdict::Failed) | Err(_) => ExitCode::FAILURE,
        }
    }
}
