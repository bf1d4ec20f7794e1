//! Paints a layer beside slanted walls without changing its floor.
//!
//! A paint's border can seldom end on a slanted wall, which has few lattice points. So the wall
//! bends inward to meet it, as it does for an obstacle, and the *sliver* between the old wall and
//! the bent one is then put back. Without that, painting a narrow doorway could close it.
//! Doors are laid on the floor in the same way as paint.

use crate::overlay::{Cache, Cover, Ground};
use crate::{Area, AreaSet, Outline, Overlay, Role, Vertex};

/// What the stages before the last keep from edit to edit.
#[derive(Debug, Default)]
pub(crate) struct PaintStages {
    /// The baked floor less the obstacles.
    floor: Cache,
    /// That floor with the paints on it, less the slivers.
    painted: Cache,
    floor_outline: Outline<Ground>,
    painted_outline: Outline<Ground>,
}

impl PaintStages {
    /// Takes an overlay of the floor and the obstacles, and leaves it ready to resolve to the same
    /// floor with the paints on it. Slivers get the label [`Ground::SLIVER`].
    pub fn paint(
        &mut self,
        overlay: &mut Overlay,
        span: u8,
        add_paints: impl FnOnce(&mut Overlay),
    ) {
        self.floor_outline.clone_from(overlay.resolve_after(&mut self.floor));

        overlay.begin(span.into());
        overlay.add_baked_outline(&self.floor_outline, &self.floor);
        add_paints(overlay);
        self.painted_outline.clone_from(overlay.resolve_after(&mut self.painted));

        // The painted floor lies within the whole floor, so their edges do not cross.
        overlay.begin(span.into());
        overlay.add_baked_walls(Role::Sliver, &self.floor_outline, &self.floor);
        overlay.add_baked_outline(&self.painted_outline, &self.painted);
    }

    /// The area of a convex polygon in a sliver of a bake: the highest that reaches into it.
    pub fn baked_area_of(&self, ring: &[Vertex]) -> Area {
        let covers = self.floor.covers(ring).chain(self.painted.covers(ring));
        let areas = covers.filter_map(|(role, _)| match role {
            Role::Floor(area) | Role::Terrain(area) => Some(area),
            _ => None,
        });
        areas.max().unwrap_or_default()
    }

    /// The doors that reach into a convex polygon in a sliver. It lies under them all, so that no
    /// way leads past one.
    pub fn doors_of(&self, ring: &[Vertex]) -> impl Iterator<Item = u32> {
        self.painted.covers(ring).filter_map(|(role, _)| match role {
            Role::Door(door) => Some(door),
            _ => None,
        })
    }

    /// The areas of a convex polygon in a sliver: those of all the paints that reach into it, so
    /// that no way leads past an excluded one.
    ///
    /// Unless one paint covers it all, it also keeps a baked area other than plain ground, so that
    /// no way leads past an excluded baked area either.
    pub fn areas_of(&self, ring: &[Vertex]) -> AreaSet {
        let (mut areas, mut is_covered) = (AreaSet::EMPTY, false);
        for (role, cover) in self.painted.covers(ring) {
            if let Role::Paint(area) = role {
                areas.insert(area);
                is_covered |= cover == Cover::Whole;
            }
        }
        for (role, _) in self.floor.covers(ring).filter(|_| !is_covered) {
            if let Role::Baked(area) | Role::Hidden(area) = role
                && area != Area::GROUND
            {
                areas.insert(area);
            }
        }
        areas
    }
}
