//! The options that prune a world, which `bake` and `merge` share.

use navtile::{DVec3, Pruning};

use crate::commands::path::position;

#[derive(clap::Args)]
#[command(next_help_heading = "Pruning")]
pub struct PruningOptions {
    /// Keep only the floor that can be reached from this point, links included; may be repeated
    #[arg(long, value_name = "X,Y,Z", value_parser = position, allow_hyphen_values = true)]
    keep: Vec<DVec3>,
    /// Keep the islands of at least this area, and what links lead to from them
    #[arg(long, value_name = "AREA")]
    min_island: Option<f64>,
}

impl PruningOptions {
    /// Gives nothing if all the floor is to be kept.
    pub fn pruning(&self) -> Option<Pruning> {
        let pruning = Pruning { keep: self.keep.clone(), min_area: self.min_island };
        (pruning != Pruning::default()).then_some(pruning)
    }
}
