//! Edits to a level, against a full bake of the edited level.

use std::collections::BTreeMap;

use navtile_build::{Baker, Grid, Outlines, PieceId};
use navtile_core::{DVec2, Tile, TileCoord};

use crate::baked::{Baked, floors, options, random_point, rectangle};

/// The tiles of a level, kept up to date by re-baking alone.
struct Live(BTreeMap<TileCoord, Tile>);

impl Live {
    fn new(baker: &Baker) -> Self {
        Self(baker.bake().unwrap().into_iter().map(|tile| (tile.coord(), tile)).collect())
    }

    #[track_caller]
    fn assert_follows(&mut self, baker: &mut Baker, full: &Baked) {
        self.0.extend(baker.rebake().unwrap().into_iter().map(|tile| (tile.coord(), tile)));
        assert_eq!(baker.stale().len(), 0);
        assert!(self.0.values().filter(|tile| !tile.is_empty()).eq(&full.tiles));
        assert!(baker.bake().unwrap() == full.tiles);
    }
}

/// A ring, and whether it is floor.
type Shape = (Vec<DVec2>, bool);

/// Many abut one slanted line, so that pieces make T-junctions with each other.
fn random_shape(rng: &mut fastrand::Rng) -> Shape {
    let ring = if rng.bool() {
        let on_line = |t: f64| DVec2::new(t, 0.37 * t + 1.1);
        let (start, out) = (rng.f64() * 30.0, DVec2::Y * if rng.bool() { 5.0 } else { -5.0 });
        let [a, b] = [start, start + 1.0 + 20.0 * rng.f64()].map(on_line);
        vec![a, b, b + out, a + out]
    } else {
        (0..3).map(|_| random_point(rng, -10.0, 40.0)).collect()
    };
    (ring, rng.u8(..3) > 0)
}

fn outlines<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> Outlines {
    let mut level = Outlines::default();
    for (ring, is_floor) in shapes {
        if *is_floor { level.add_floor(ring, &[]) } else { level.add_obstacle(ring, &[]) }.unwrap();
    }
    level
}

#[test]
fn edited_outlines_equal_a_full_bake() {
    for seed in 0..12 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let options = options(6.0, [0.0, 0.4][seed as usize % 2]);
        let mut pieces = vec![(PieceId::FIRST, (rectangle(0.0, 10.0, 30.0, 30.0), true))];
        let mut baker = Baker::new(outlines([&pieces[0].1]), &options).unwrap();
        let mut live = Live::new(&baker);
        let refuge = (rectangle(90.0, 90.0, 93.0, 93.0), true);
        baker.add_piece(outlines([&refuge])).unwrap();
        for _ in 0..20 {
            let (shape, index) = (random_shape(&mut rng), rng.usize(..pieces.len() + 4));
            if index >= pieces.len() {
                pieces.push((baker.add_piece(outlines([&shape])).unwrap(), shape));
            } else if rng.bool() {
                baker.move_piece(pieces[index].0, outlines([&shape])).unwrap();
                pieces[index].1 = shape;
            } else {
                baker.remove_piece(pieces.swap_remove(index).0).unwrap();
            }
            let whole = outlines(pieces.iter().map(|(_, shape)| shape).chain([&refuge]));
            live.assert_follows(&mut baker, &Baked::new(whole, &options));
        }
    }
}

#[test]
fn an_edited_grid_equals_a_full_bake() {
    for (seed, radius) in (0..).zip([0.0, 0.3, 1.0, 1.6]) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut cells, options) = ([[true; 17]; 23], options(3.0, radius));
        let grid = |cells: &[[bool; 17]; 23]| Grid::new(23, 17, |x, z| cells[x][z]).unwrap();
        let mut baker = Baker::new(grid(&cells), &options).unwrap();
        let mut live = Live::new(&baker);
        for _ in 0..60 {
            let (x, z) = (rng.usize(8..23), rng.usize(..17));
            cells[x][z] ^= true;
            baker.set_cell(x, z, cells[x][z]).unwrap();
            live.assert_follows(&mut baker, &Baked::new(grid(&cells), &options));
        }
    }
}

#[test]
fn an_edit_touches_only_the_tiles_near_it() {
    let land = floors(&[rectangle(0.0, 0.0, 1e4, 1e4)]);
    let mut baker = Baker::new(land, &options(10.0, 0.4)).unwrap();
    baker.add_piece(outlines([&(rectangle(52.0, 72.0, 63.0, 75.0), false)])).unwrap();
    assert!(baker.stale().eq([[5, 7], [6, 7]].map(TileCoord::from)));
}

#[test]
fn a_refused_edit_changes_nothing() {
    let (room, grid) = (floors(&[rectangle(0.0, 0.0, 9.0, 9.0)]), Grid::new(4, 4, |_, _| true));
    let mut baker = Baker::new(room.clone(), &options(10.0, 0.0)).unwrap();
    let gone = baker.add_piece(room.clone()).unwrap();
    baker.remove_piece(gone).unwrap();
    baker.rebake().unwrap();
    let before = baker.bake().unwrap();
    let mut cells = Baker::new(grid.unwrap(), &options(10.0, 0.0)).unwrap();
    let vast = outlines([&(rectangle(0.0, 0.0, 1e5, 1e5), false)]);
    for (result, cause) in [
        (baker.remove_piece(gone), "was removed"),
        (baker.move_piece(PieceId::FIRST, Grid::new(1, 1, |_, _| true).unwrap()), "only outlines"),
        (baker.move_piece(PieceId::FIRST, vast), "tiles"),
        (baker.set_cell(0, 0, false), "only a grid"),
        (cells.set_cell(4, 0, false), "(4, 0) is outside"),
        (cells.add_piece(room).map(drop), "no pieces"),
    ] {
        assert!(result.unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert_eq!((baker.stale().len(), cells.stale().len()), (0, 0));
    assert_eq!(baker.bake().unwrap(), before);
}

#[test]
fn a_piece_of_one_baker_is_refused_by_another() {
    let square = |low: f64| {
        let ring = [[low, 0.0], [low + 5.0, 0.0], [low + 5.0, 5.0], [low, 5.0]];
        outlines([&(ring.map(DVec2::from).to_vec(), true)])
    };
    let [mut ours, mut theirs] =
        [(); 2].map(|()| Baker::new(square(0.0), &options(8.0, 0.0)).unwrap());
    let foreign = theirs.add_piece(square(10.0)).unwrap();
    let own = ours.add_piece(square(10.0)).unwrap();
    ours.rebake().unwrap();
    for result in [ours.move_piece(foreign, square(20.0)), ours.remove_piece(foreign)] {
        assert!(result.unwrap_err().to_string().contains("another baker"));
    }
    assert_eq!(ours.stale().len(), 0);
    ours.remove_piece(own).unwrap();
    theirs.remove_piece(foreign).unwrap();
}
