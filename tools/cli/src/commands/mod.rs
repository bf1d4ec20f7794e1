//! One module for each command.

mod bake;
mod check;
mod demo;
mod export;
mod import;
mod info;
mod merge;
pub mod path;
mod render;
pub mod run;

// The comment on each variant's struct is its help.
#[derive(clap::Subcommand)]
pub enum Command {
    Demo(demo::Demo),
    Bake(Box<bake::Bake>),
    Import(import::Import),
    Merge(merge::Merge),
    Path(path::FindPath),
    Run(run::Run),
    Info(info::Info),
    Render(render::Render),
    Export(export::Export),
    Check(check::Check),
}

impl Command {
    pub fn execute(self) -> anyhow::Result<()> {
        match self {
            Self::Demo(command) => command.execute(),
            Self::Bake(command) => command.execute(),
            Self::Import(command) => command.execute(),
            Self::Merge(command) => command.execute(),
            Self::Path(command) => command.execute(),
            Self::Run(command) => command.execute(),
            Self::Info(command) => command.execute(),
            Self::Render(command) => command.execute(),
            Self::Export(command) => command.execute(),
            Self::Check(command) => command.execute(),
        }
    }
}
