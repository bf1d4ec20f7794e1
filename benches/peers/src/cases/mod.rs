//! The cases. Each sets up both sides, checks their answers and times them.

mod bake_3d;
mod bake_doors;
mod bake_terrain;
mod both;
mod bytes_resident;
mod bytes_stored;
mod cdt_squares;
mod common;
mod crowd;
mod crowd_march;
mod crowd_scenes;
mod game_frame;
mod load;
mod local;
mod nearest;
mod nearest_wall;
mod obstacle;
mod obstacle_crowded;
mod path_costs;
mod path_door;
mod path_links;
mod path_long;
mod path_obstacles;
mod path_open;
mod path_polyanya;
mod path_short;
mod path_streamed;
mod paths;
mod polygons_around;
mod random_around;
mod raycast;
mod relink;
mod slide;
mod unreachable;

use anyhow::{Context, Result};
use serde_json::{Map, json};

use crate::report::Report;
use crate::trial::Trial;

/// One row of the comparison.
pub struct Case {
    pub name: &'static str,
    pub peer: &'static str,
    /// The ratio that navtile aims for.
    pub target: f64,
    /// Fails if either side gives a wrong answer.
    run: fn(Trial) -> Result<Report>,
    /// Other widths of the peer's tiles that may suit it better, in voxels.
    peer_tiles: &'static [i32],
}

/// Small tiles make edits cheap.
const SMALL: &[i32] = &[32, 48];
/// Large tiles make fewer polygons, and rasterise less twice.
const LARGE: &[i32] = &[128, 240];

/// Every case, in the order of the table.
pub const CASES: &[Case] = &[
    Case::new("relink", "Detour", 3.0, relink::run, SMALL),
    Case::new("obstacle", "DetourTileCache", 10.0, obstacle::run, SMALL),
    Case::new("obstacle_crowded", "DetourTileCache", 15.0, obstacle_crowded::run, SMALL),
    Case::new("path_long", "Detour", 10.0, path_long::run, LARGE),
    Case::new("path_short", "Detour", 2.0, path_short::run, LARGE),
    Case::new("path_polyanya", "polyanya", 15.0, path_polyanya::run, &[]),
    Case::new("path_obstacles", "DetourTileCache", 4.0, path_obstacles::run, &[]),
    Case::new("path_links", "Detour", 6.0, path_links::run, &[]),
    Case::new("path_streamed", "Detour", 6.0, path_streamed::run, &[]),
    Case::new("path_costs", "Detour", 1.8, path_costs::run, &[]),
    Case::new("path_door", "Detour", 20.0, path_door::run, &[]),
    Case::new("path_open", "Detour", 2.0, path_open::run, &[]),
    Case::new("game_frame", "DetourTileCache", 4.0, game_frame::run, &[]),
    Case::new("crowd", "DetourCrowd", 6.0, crowd::run, &[]),
    Case::new("crowd_scenes", "DetourCrowd", 1.0, crowd_scenes::run, &[]),
    Case::new("crowd_march", "Detour", 1.0, crowd_march::run, &[]),
    Case::new("unreachable", "Detour", 1000.0, unreachable::run, &[240]),
    Case::new("nearest", "Detour", 2.0, nearest::run, &[32, 128]),
    Case::new("raycast", "Detour", 1.5, raycast::run, LARGE),
    Case::new("slide", "Detour", 1.5, slide::run, &[]),
    Case::new("nearest_wall", "Detour", 1.5, nearest_wall::run, &[]),
    Case::new("polygons_around", "Detour", 1.5, polygons_around::run, &[]),
    Case::new("random_around", "Detour", 1.5, random_around::run, &[]),
    Case::new("load", "Detour", 0.3, load::run, &[]),
    Case::new("bake_3d", "Recast", 2.5, bake_3d::run, &[128]),
    Case::new("bake_terrain", "Recast", 6.0, bake_terrain::run, &[128]),
    Case::new("bake_doors", "Recast", 10.0, bake_doors::run, &[240]),
    Case::new("cdt_squares", "spade", 3.0, cdt_squares::run, &[]),
    Case::new("bytes_stored", "Detour", 0.7, bytes_stored::run, &[240]),
    Case::new("bytes_resident", "Detour", 0.6, bytes_resident::run, &[128]),
];

impl Case {
    const fn new(
        name: &'static str,
        peer: &'static str,
        target: f64,
        run: fn(Trial) -> Result<Report>,
        peer_tiles: &'static [i32],
    ) -> Self {
        Self { name, peer, target, run, peer_tiles }
    }

    /// Runs it with equal tiles, and adds the ratio at the peer's best tile size as a detail.
    pub fn measure(&self) -> Result<Report> {
        let report = (self.run)(Trial::MAIN)?;
        let mut ratios = vec![(Trial::MAIN.peer_tile, report.ratio())];
        for &peer_tile in self.peer_tiles {
            let other = (self.run)(Trial { peer_tile });
            ratios.push((
                peer_tile,
                other.with_context(|| format!("peer's tiles of {peer_tile}"))?.ratio(),
            ));
        }
        let best = ratios.iter().min_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| ratios.len() > 1);
        let Some(&(voxels, ratio)) = best else { return Ok(report) };
        let tried = Map::from_iter(ratios.iter().map(|it| (it.0.to_string(), it.1.into())));
        Ok(report
            .with("peer_best_tile", json!({ "voxels": voxels, "ratio": ratio, "tried": tried })))
    }
}
