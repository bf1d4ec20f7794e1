//! Chooses the levels of a project, and lays them out in one plane.

use navtile_core::DVec2;

use super::schema::{Level, World};
use crate::read::{Input, ReadError};

const ADVICE: &str = "choose with `--only` or `--exclude`";

/// A level and its corners in its world, in pixels.
pub(super) struct Placed<'a> {
    pub level: &'a Level,
    pub low: DVec2,
    pub high: DVec2,
}

/// The levels that the options choose. Worlds and levels are the parts that those name.
pub(super) fn chosen_levels<'a>(
    worlds: &'a [World],
    input: &Input,
) -> Result<Vec<Placed<'a>>, ReadError> {
    let (only, exclude) = (&input.options.only, &input.options.exclude);
    let mut chosen: Vec<(&str, Vec<_>)> = Vec::new();
    for world in worlds {
        let mut levels = place(world);
        levels.retain(|Placed { level, .. }| {
            let names = [&world.identifier, &level.identifier];
            names.iter().for_each(|name| input.names.add_part(name));
            let is_among = |list: &[String]| names.iter().any(|name| list.contains(name));
            (only.is_empty() || is_among(only)) && !is_among(exclude)
        });
        chosen.extend((!levels.is_empty()).then_some((world.identifier.as_str(), levels)));
    }
    if let [(first, _), (second, _), ..] = chosen[..] {
        return Err(ReadError::Unsupported(format!(
            "several worlds at once, such as {first:?} and {second:?}: {ADVICE}"
        )));
    }
    let levels = chosen.pop().map(|(_, levels)| levels).unwrap_or_default();
    require_one_storey(&levels)?;
    Ok(levels)
}

/// The levels of a linear world have no positions, and stand end to end in their order.
fn place(world: &World) -> Vec<Placed<'_>> {
    let axis = match world.world_layout.as_deref() {
        Some("LinearHorizontal") => Some(DVec2::X),
        Some("LinearVertical") => Some(DVec2::Y),
        _ => None,
    };
    let placed = world.levels.iter().scan(DVec2::ZERO, |next, level| {
        let size = DVec2::new(level.px_wid, level.px_hei);
        let low = match axis {
            Some(axis) => std::mem::replace(next, *next + axis * size),
            None => DVec2::new(level.world_x, level.world_y),
        };
        Some(Placed { level, low, high: low + size })
    });
    placed.collect()
}

/// Levels that lie above each other would otherwise be flattened into one floor.
fn require_one_storey(levels: &[Placed]) -> Result<(), ReadError> {
    let mut by_x = Vec::from_iter(levels);
    by_x.sort_by(|a, b| a.low.x.total_cmp(&b.low.x));
    for (index, a) in by_x.iter().enumerate() {
        let mut beside = by_x[index + 1..].iter().take_while(|b| b.low.x < a.high.x);
        let stacked = beside.find(|b| {
            a.level.world_depth != b.level.world_depth && b.low.y < a.high.y && a.low.y < b.high.y
        });
        if let Some(b) = stacked {
            let [a, b] = [a, b].map(|it| &it.level.identifier);
            return Err(ReadError::Unsupported(format!(
                "levels stacked at different depths, such as {a:?} and {b:?}: {ADVICE}"
            )));
        }
    }
    Ok(())
}
