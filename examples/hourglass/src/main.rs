//! Runs Hourglass.

fn main() -> std::process::ExitCode {
    hourglass::app().run_cli()
}
