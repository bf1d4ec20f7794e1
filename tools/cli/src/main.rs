//! The `navtile` program.

mod commands;
mod input;
mod output;
mod picture;
mod reply;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// Bake, inspect and query tiled navigation meshes.
#[derive(Parser)]
#[command(name = "navtile", version, after_help = "To see it work: navtile demo")]
struct Program {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Program::parse().command.execute() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<output::ReaderLeft>() => ExitCode::SUCCESS,
        Err(error) => {
            // If standard error is closed too, the exit code is all that is left to tell.
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
