//! The `navtile` program.

fn main() -> std::process::ExitCode {
    navtile_cli::main()
}
