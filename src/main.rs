//! The `rooklab` command.

fn main() -> std::process::ExitCode {
    rooklab::cli::main()
}
