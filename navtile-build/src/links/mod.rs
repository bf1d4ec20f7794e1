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

use navtile_core::{DVec3, OffMeshLink, Settings, SettingsError, Tile, TileCoord};

use crate::source::Source;
use crate::workers::Workers;
use crate::{BakeError, BakeOptions};
use floors::{Floor, Floors};
use leap::Leap;
use reach::Reach;
use section::Section;
use solid::Solid;

/// How many tiles are given their links at a time.
const BATCH: usize = 256;

/// Gives tiles their links, each size its own.
pub(crate) struct Linker {
    reaches: Vec<Reach>,
    workers: Workers<Solid>,
}

/// A link that has been accepted, and the floors that it joins.
struct Accepted {
    link: OffMeshLink,
    floors: [Floor; 2],
}

impl Linker {
    /// Gives nothing if the options ask for no links. Only a level that `has_voxels` can have any.
    pub fn new(
        options: &BakeOptions,
        sizes: &[Settings],
        has_voxels: bool,
    ) -> Result<Option<Self>, SettingsError> {
        let reaches = sizes.iter().map(|settings| Reach::new(options, settings, has_voxels));
        let reaches = reaches.collect::<Result<Option<_>, _>>()?;
        Ok(reaches.map(|reaches| Self { reaches, workers: Workers::default() }))
    }

    /// A tile and all those that the links of any size can end in.
    pub fn around(&self, coord: TileCoord) -> impl Iterator<Item = TileCoord> + use<> {
        around(coord, self.reaches.iter().map(|reach| reach.tiles).max().unwrap_or(0))
    }

    /// Hands each size's tile at each of `coords` to `each`, with its links. `bake` gives tiles that
    /// have none.
    ///
    /// It keeps the rows round the present tile, so tiles in ascending order are baked only once.
    pub fn for_each<E: From<BakeError>>(
        &self,
        source: &dyn Source,
        coords: &[TileCoord],
        bake: impl Fn(&[TileCoord], &mut dyn FnMut(Vec<Tile>)) -> Result<(), BakeError>,
        mut each: impl FnMut(Vec<Tile>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut sizes = vec![BTreeMap::<TileCoord, Tile>::new(); self.reaches.len()];
        for batch in coords.chunks(BATCH) {
            let mut wanted =
                Vec::from_iter(batch.iter().flat_map(|&coord| self.around(coord).chain([coord])));
            wanted.sort_unstable();
            wanted.dedup();
            let rows = wanted.first().zip(wanted.last()).map(|(first, last)| first.z..=last.z);
            for baked in &mut sizes {
                baked.retain(|coord, _| rows.as_ref().is_some_and(|it| it.contains(&coord.z)));
            }
            wanted.retain(|coord| !sizes[0].contains_key(coord));
            bake(&wanted, &mut |tiles| {
                for (baked, tile) in sizes.iter_mut().zip(tiles) {
                    baked.insert(tile.coord(), tile);
                }
            })?;
            let link = |solid: &mut Solid, coord| {
                let tiles = self.reaches.iter().zip(&sizes).map(|(reach, baked)| {
                    let tile = &baked[&coord];
                    let links = Self::links_of(source, reach, tile, baked, solid);
                    tile.clone().with_generated_links(links)
                });
                Ok(tiles.collect())
            };
            self.workers.for_each(batch, link, &mut each)?;
        }
        Ok(())
    }

    /// The takeoffs come in the order of preference, and a link is left out if a like one is near.
    fn links_of(
        source: &dyn Source,
        reach: &Reach,
        tile: &Tile,
        baked: &BTreeMap<TileCoord, Tile>,
        solid: &mut Solid,
    ) -> Vec<OffMeshLink> {
        let mut accepted = Vec::<Accepted>::new();
        let mut floors =
            Floors::new(around(tile.coord(), reach.tiles).filter_map(|coord| baked.get(&coord)));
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
                    solid.gather(source, tile, around(tile.coord(), reach.tiles), reach);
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

/// The square of tiles that reaches `tiles` beyond `coord` on each side.
fn around(coord: TileCoord, tiles: i32) -> impl Iterator<Item = TileCoord> {
    let corner = |by: i32| TileCoord::new(coord.x.saturating_add(by), coord.z.saturating_add(by));
    TileCoord::between([corner(-tiles), corner(tiles)]).filter(|it| it.in_range())
}
