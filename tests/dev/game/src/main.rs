fn main() -> std::process::ExitCode {
    game::app().run_cli()
}
