//! Generates off-mesh links: drops down ledges, and jumps over gaps.
//!
//! 1. `takeoffs` looks outwards from points along the border of a tile's floor.
//! 2. `floors` finds the polygons, of this tile and its neighbours, that such a ray passes over.
//! 3. `section` cuts the level's triangles along the ray, which shows the true edges of the floors.
//! 4. `leap` decides whether a floor is a drop or a jump away, and `solid` whether the body has room.
//!
//! A link belongs to the tile that it starts in, and depends only on the level near that tile.

mod floors;
mod leap;
mod reach;
mod section;
mod solid;
mod takeoffs;

use std::collections::BTreeMap;

use navtile_core::{DVec3, OffMeshLink, Tile, TileCoord};

use crate::BakeError;
use crate::source::Source;
use crate::workers::Workers;
use floors::{Floor, Floors};
use leap::Leap;
pub(crate) use reach::Reach;
use section::Section;
use solid::Solid;

/// How many tiles are given their links at a time.
const BATCH: usize = 256;

/// Gives tiles their links.
pub(crate) struct Linker {
    reach: Reach,
    workers: Workers<Solid>,
}

/// A link that has been accepted, and the floors that it joins.
struct Accepted {
    link: OffMeshLink,
    floors: [Floor; 2],
}

impl Linker {
    pub fn new(reach: Reach) -> Self {
        Self { reach, workers: Workers::default() }
    }

    /// A tile and all those that its links can end in.
    pub fn around(&self, coord: TileCoord) -> impl Iterator<Item = TileCoord> + use<> {
        let corner =
            |by: i32| TileCoord::new(coord.x.saturating_add(by), coord.z.saturating_add(by));
        TileCoord::between([corner(-self.reach.tiles), corner(self.reach.tiles)])
            .filter(|it| it.in_range())
    }

    /// Hands the tiles at `coords` to `each` with their links. `bake` gives tiles that have none.
    ///
    /// It keeps the rows round the present tile, so tiles in ascending order are baked only once.
    pub fn for_each<E: From<BakeError>>(
        &self,
        source: &dyn Source,
        coords: &[TileCoord],
        bake: impl Fn(&[TileCoord], &mut dyn FnMut(Tile)) -> Result<(), BakeError>,
        mut each: impl FnMut(Tile) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut baked = BTreeMap::new();
        for batch in coords.chunks(BATCH) {
            let mut wanted =
                Vec::from_iter(batch.iter().flat_map(|&coord| self.around(coord).chain([coord])));
            wanted.sort_unstable();
            wanted.dedup();
            let rows = wanted.first().zip(wanted.last()).map(|(first, last)| first.z..=last.z);
            baked.retain(|coord: &TileCoord, _| {
                rows.as_ref().is_some_and(|it| it.contains(&coord.z))
            });
            wanted.retain(|coord| !baked.contains_key(coord));
            bake(&wanted, &mut |tile| _ = baked.insert(tile.coord(), tile))?;
            let link = |solid: &mut Solid, coord| {
                let tile = &baked[&coord];
                Ok(tile.clone().with_generated_links(self.links_of(source, tile, &baked, solid)))
            };
            self.workers.for_each(batch, link, &mut each)?;
        }
        Ok(())
    }

    /// The takeoffs come in the order of preference, and a link is left out if a like one is near.
    fn links_of(
        &self,
        source: &dyn Source,
        tile: &Tile,
        baked: &BTreeMap<TileCoord, Tile>,
        solid: &mut Solid,
    ) -> Vec<OffMeshLink> {
        let (reach, mut accepted) = (&self.reach, Vec::<Accepted>::new());
        let mut floors =
            Floors::new(self.around(tile.coord()).filter_map(|coord| baked.get(&coord)));
        let (mut section, mut has_solid) = (Section::default(), false);
        for takeoff in takeoffs::takeoffs(tile, baked, reach) {
            let mut has_section = false;
            // A takeoff has at most one drop and one jump. A link's `two_way` is its index here.
            let mut is_wanted = [reach.drop, reach.jump].map(|most| most > 0.0);
            for landing in floors.landings(&takeoff, reach) {
                let ends = [takeoff.floor, landing.floor];
                let is_near = |a: DVec3, b: DVec3| a.distance(b) < reach.spacing;
                let is_alike = |Accepted { link, floors: [from, to] }: &Accepted| {
                    let [start, end] = [takeoff.ray.origin, landing.position];
                    ([*from, *to] == ends && is_near(link.from, start) && is_near(link.to, end))
                        || (link.two_way
                            && [*to, *from] == ends
                            && is_near(link.to, start)
                            && is_near(link.from, end))
                };
                if is_wanted == [false; 2] {
                    break;
                } else if let Some(alike) = accepted.iter().rfind(|it| is_alike(it)) {
                    is_wanted[usize::from(alike.link.two_way)] = false;
                    continue;
                }
                if !std::mem::replace(&mut has_solid, true) {
                    solid.gather(source, tile, self.around(tile.coord()), reach);
                }
                if !std::mem::replace(&mut has_section, true) {
                    solid.select(&takeoff.ray, reach);
                    section.cut(solid.selected(), reach);
                }
                let leap = Leap::between(&takeoff.ray, &landing, &section, reach)
                    .filter(|it| is_wanted[usize::from(it.link.two_way)]);
                let Some(leap) =
                    leap.filter(|it| it.sweeps.iter().all(|sweep| solid.is_clear(sweep)))
                else {
                    continue;
                };
                if !floors.is_short_walk([leap.link.from, leap.link.to], reach) {
                    accepted.push(Accepted { link: leap.link, floors: ends });
                }
                is_wanted[usize::from(leap.link.two_way)] = false;
            }
        }
        accepted.into_iter().map(|it| it.link).collect()
    }
}
