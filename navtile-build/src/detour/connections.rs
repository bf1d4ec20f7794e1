//! Attaches off-mesh connections to the floor by Detour's rule.

use navtile_core::{DVec3, OffMeshLink};

use super::ImportError;
use super::areas::Areas;
use super::floor::{Floor, plan};
use super::lattice::Lattice;
use super::limits::Budget;
use super::tile::DetourTile;

/// The links, with their ends where Detour attaches them. It uses no connection with a loose end.
pub(super) fn attach(
    tiles: &[DetourTile],
    floors: &[Floor],
    areas: &Areas,
    lattice: &Lattice,
    warnings: &mut Vec<String>,
) -> Result<Vec<OffMeshLink>, ImportError> {
    let (mut links, mut loose) = (Vec::new(), Vec::new());
    let mut budget = Budget::new(4 * floors.len());
    for (index, tile) in tiles.iter().enumerate() {
        let own = &floors[floors.partition_point(|it| it.tile < index)..];
        let own = &own[..own.partition_point(|it| it.tile == index)];
        for connection in &tile.connections {
            let target = tile.name.beyond(connection.side);
            let column = |floor: &Floor| tiles[floor.tile].name.column();
            let beyond = &floors[floors.partition_point(|it| column(it) < target)..];
            let beyond = &beyond[..beyond.partition_point(|it| column(it) == target)];
            let reach = Reach { radius: connection.radius, climb: tile.agent.climb, lattice };
            let mut land = |end, floors| {
                reach.land(end, floors, &mut budget).map_err(|it| it.in_tile(tile.name))
            };
            match (land(connection.ends[0], own)?, land(connection.ends[1], beyond)?) {
                (Some(from), Some(to)) => links.push(OffMeshLink {
                    two_way: connection.two_way,
                    area: areas.id(connection.kind),
                    user: connection.user.into(),
                    ..OffMeshLink::new(from, to)
                }),
                _ => loose.push((connection.user, tile.name)),
            }
        }
    }
    if let Some((user, tile)) = loose.first() {
        warnings.push(format!(
            "{} off-mesh connections are left out, since Detour finds no floor for an end; the \
             first has the id {user}, in tile {tile}",
            loose.len()
        ));
    }
    Ok(links)
}

/// How far from the end of a connection Detour looks for floor, in world units.
struct Reach<'a> {
    radius: f64,
    climb: f64,
    lattice: &'a Lattice,
}

impl Reach<'_> {
    /// The position in the imported world where an end is attached.
    fn land(
        &self,
        end: DVec3,
        floors: &[Floor],
        budget: &mut Budget,
    ) -> Result<Option<DVec3>, ImportError> {
        budget.spend(floors.len())?;
        let (lattice, step) = (self.lattice, self.lattice.settings.step());
        let at = lattice.place(end);
        let extents = DVec3::splat(self.radius / step).with_y(self.climb);
        let mut best: Option<(f64, DVec3)> = None;
        for floor in floors {
            if at.cmplt(floor.bounds[0] - extents).any()
                || at.cmpgt(floor.bounds[1] + extents).any()
            {
                continue;
            }
            budget.spend(4 * floor.faces.len())?;
            let offset = lattice.to_world(floor.nearest(at) - at);
            // Floor that is right under the end and within the climb beats any that is beside it.
            let is_over = plan(offset) == Default::default();
            let distance =
                if is_over { (offset.y.abs() - self.climb).max(0.0) } else { offset.length() };
            if best.is_none_or(|(least, _)| distance < least) {
                best = Some((distance, offset));
            }
        }
        let best = best.filter(|(_, offset)| plan(*offset).length() <= self.radius);
        Ok(best.map(|(_, offset)| lattice.to_world(at) + offset))
    }
}
