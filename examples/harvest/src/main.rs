//! Runs Harvest.

fn main() -> std::process::ExitCode {
    harvest::app().run_cli()
}
