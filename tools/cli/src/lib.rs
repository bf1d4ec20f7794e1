//! The `navtile` program. It is a library only so that the fuzzer can call its parts, and it has no
//! stable API.

#![doc(hidden)]

mod commands;
mod filter;
mod input;
mod output;
mod picture;
mod pruning;
mod reply;

use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;

pub use commands::run::{Request, Script, Session};

/// Bake, inspect and query tiled navigation meshes.
#[derive(Parser)]
#[command(name = "navtile", version, after_help = "To see it work: navtile demo")]
struct Program {
    #[command(subcommand)]
    command: commands::Command,
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let command = Program::parse().command;
    let watching = navtile_interrupt::clean_up_on_interrupt().context("cannot watch for Ctrl-C");
    match watching.and_then(|()| command.execute()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<output::ReaderLeft>() => ExitCode::SUCCESS,
        Err(error) => {
            output::report(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
