//! Aurora's scenarios for a point agent, between cell centres. Both sides find shortest paths on
//! the same floor, so each checks the other.

use anyhow::{Context, Result, ensure};
use navtile::{BakeOptions, Grid, Query};

use crate::level::{Baked, Cells, centre, read_data};
use crate::peers::polyanya::Polyanya;
use crate::report::{Report, rounded};
use crate::rounds::{Comparison, mean};
use crate::trial::Trial;

const ROUNDS: usize = 3;

/// The relative error allowed to polyanya, which adds its lengths in `f32`.
const TOLERANCE: f64 = 1e-4;

struct Scenario {
    from: [f64; 3],
    to: [f64; 3],
    /// The published length of the best way along rows, columns and diagonals.
    octile: f64,
}

pub fn run(trial: Trial) -> Result<Report> {
    let cells = Cells::read("Aurora")?;
    let scenarios = scenarios(&read_data(&format!("grid/{}.map.scen", cells.name))?)?;
    // polyanya's mesh is exactly the floor cells, which voxels would not give.
    let is_floor = |x, z| cells.is_floor([x as i32, z as i32]);
    let grid = Grid::new(cells.width as usize, cells.depth as usize, is_floor)?;
    let mesh = Baked::new(grid, &BakeOptions::default())?.mesh()?;
    let mut query = Query::new();
    let polyanya = Polyanya::aurora()?;

    let (mut ours, mut theirs, mut expansions) = (Vec::new(), Vec::new(), Vec::new());
    let times = Comparison::run(
        trial.rounds(ROUNDS),
        |round| {
            for &Scenario { from, to, .. } in &scenarios {
                let outcome = round.time(|| query.path(&mesh, from, to))?;
                ours.push(outcome.path().map(|path| path.length()));
                expansions.push(query.expansions() as f64);
            }
            Ok(())
        },
        |round| {
            let each = scenarios.iter();
            theirs.extend(each.map(|it| round.time(|| polyanya.path_length(it.from, it.to))));
            Ok(())
        },
    )?;
    for (scenario, lengths) in scenarios.iter().cycle().zip(ours.into_iter().zip(theirs)) {
        let Scenario { from, to, octile } = *scenario;
        let agree = matches!(lengths, (Some(ours), Some(theirs))
            if (ours - theirs).abs() <= TOLERANCE * ours && ours <= octile * (1.0 + TOLERANCE));
        ensure!(
            agree,
            "from {from:?} to {to:?}, navtile and polyanya give {lengths:?}; the grid gives {octile}"
        );
    }
    Ok(Report::with_tails(&times)
        .on(cells.name)
        .with("pairs", scenarios.len())
        .with("navtile_mean_expansions", rounded(mean(&expansions)))
        .with_both("polygons", mesh.stats().polygons, polyanya.polygon_count()))
}

/// Reads a Moving AI scenario file. Its first line is a version, which is skipped as a heading.
fn scenarios(text: &str) -> Result<Vec<Scenario>> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(b'\t').flexible(true).from_reader(text.as_bytes());
    let rows = reader.records().map(|record| {
        let (_bucket, _map, _size, from, to, octile): (u32, String, [u32; 2], _, _, _) =
            record?.deserialize(None)?;
        Ok(Scenario { from: centre(from), to: centre(to), octile })
    });
    let scenarios = rows.collect::<Result<Vec<_>>>().context("cannot read the scenarios")?;
    ensure!(!scenarios.is_empty(), "there are no scenarios");
    Ok(scenarios)
}
