//! The `rooklab` command.

fn main() -> std::process::ExitCode {
    rooklab::Lab::new().main()
}
