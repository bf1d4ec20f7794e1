//! Runs navtile beside Recast/Detour, landmass, polyanya and spade, and checks every answer.

mod cases;
mod chart;
mod cheapest;
mod heap;
mod level;
mod peers;
mod plan;
mod report;
mod rounds;
mod scene;
mod trial;
mod walkers;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{Command, arg, value_parser};

use cases::CASES;
use report::Report;

fn main() -> Result<ExitCode> {
    let names = PossibleValuesParser::new(CASES.iter().map(|case| case.name));
    let only = arg!(--only <CASE> ... "Run only these cases");
    let arguments = Command::new(env!("CARGO_PKG_NAME"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .after_help("NAVTILE_DATA names the directory of levels. A ratio above 1 favours navtile.")
        .arg(arg!(--json "Print one line of JSON for each case"))
        .arg(only.value_parser(names).num_args(1..).value_delimiter(','))
        .arg(arg!(--chart <FILE> "Draw the ratios as SVG").value_parser(value_parser!(PathBuf)))
        .get_matches();
    let json = arguments.get_flag("json");
    let is_chosen = |name: &str| {
        arguments.get_many::<String>("only").is_none_or(|mut only| only.any(|it| it == name))
    };

    let mut out = std::io::stdout();
    if !json {
        writeln!(out, "{}", Report::heading())?;
    }
    let (mut exit, mut ratios) = (ExitCode::SUCCESS, Vec::new());
    for case in CASES.iter().filter(|case| is_chosen(case.name)) {
        match case.measure() {
            Ok(report) => {
                ratios.push((case, report.ratio()));
                writeln!(
                    out,
                    "{}",
                    if json {
                        report.json(case.name, case.peer)
                    } else {
                        report.row(case.name, case.peer)
                    }
                )?
            }
            Err(error) => {
                eprintln!("{}: {error:#}", case.name);
                exit = ExitCode::FAILURE;
            }
        }
    }
    if let Some(path) = arguments.get_one::<PathBuf>("chart").filter(|_| !ratios.is_empty()) {
        chart::draw(path, &ratios)?;
    }
    Ok(exit)
}
