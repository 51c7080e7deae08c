//! The command line that every game gets: see `docs/command-line.md`.

mod against;
mod args;
mod check;
mod codes;
mod commands;
mod files;
mod fmt;
mod outputs;
mod record;
mod report;
mod run;
mod schema;

use std::process::ExitCode;

use clap::Args;
use commands::Command;
#[cfg(feature = "dev")]
pub(crate) use run::configure;

use crate::{AppBuilder, Result, host};

impl AppBuilder {
    /// Runs the game, or the command that the program's arguments name: `check`, `fmt`, `schema`,
    /// `dev`, or one that was added with [`command`](Self::command).
    ///
    /// The exit code is 0 on success, 1 for a bad file or a run in which game code failed, and 2
    /// for bad usage.
    pub fn run_cli(self) -> ExitCode {
        dispatch(self).inspect_err(report::error).unwrap_or(ExitCode::FAILURE)
    }
}

fn dispatch(mut builder: AppBuilder) -> Result<ExitCode> {
    let mut commands = vec![
        Command::new("run", run::run),
        Command::new("check", check::check),
        Command::new("fmt", fmt::fmt),
        Command::new("schema", schema::print),
        #[cfg(feature = "dev")]
        Command::new("dev", |_, options| crate::dev::run(options)),
        #[cfg(not(feature = "dev"))]
        Command::new("dev", |_, _: args::NoDev| -> Result {
            let message =
                "this build has no `dev` command; use `cargo run --features ignifx/dev -- dev`";
            Err(crate::Error::new(crate::Code::NOT_RELOADABLE, message))
        }),
    ];
    commands.append(host::builder_data(&mut builder));
    commands::check_names(&commands)?;

    // With no command, the arguments are those of `run`.
    let parser = args::Run::augment_args(clap::Command::new("ignifx"))
        .about("Runs this game, or works on its files")
        .args_conflicts_with_subcommands(true)
        .subcommands(commands.iter().map(|command| &command.parser));
    let matches = match parser.try_get_matches() {
        Ok(matches) => matches,
        Err(usage) => return Ok(report::usage(&usage)),
    };
    let (name, arguments) = matches.subcommand().unwrap_or(("run", &matches));
    let index = commands.iter().position(|command| command.parser.get_name() == name);
    host::prepare_process();
    (commands.swap_remove(index.unwrap_or(0)).run)(builder, arguments)
}

fn exit_code(has_passed: bool) -> ExitCode {
    if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
