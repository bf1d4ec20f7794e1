use navtile_build::{BakeError, Grid, Level, LevelFile, ReadOptions, Triangles};

use crate::areas::{ids, with_areas};
use crate::{assert_refused, choosing, corners};

/// Each file has one triangle, at the height of its place in the list.
const FILES: [(&str, &str); 3] = [("a.obj", "o Ground"), ("b.obj", "o Road"), ("c.obj", "p 1")];

fn read_in_order(order: &[usize], options: &ReadOptions) -> Result<Triangles, String> {
    let folder = tempfile::tempdir().unwrap();
    for (y, (name, statement)) in FILES.into_iter().enumerate() {
        let text = format!("v 0 {y} 0\nv 0 {y} 1\nv 1 {y} 0\n{statement}\nf 1 2 3");
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let name = |&at: &usize| FILES.get(at).map_or("gone.obj", |(name, _)| name);
    let paths = Vec::from_iter(order.iter().map(|at| folder.path().join(name(at))));
    let file = LevelFile::read_all(&paths, options).map_err(|error| error.to_string())?;
    assert_eq!(file.paths, paths);
    let Level::Triangles(triangles) = file.level else { panic!("not triangles") };
    Ok(triangles)
}

#[test]
fn files_make_the_same_level_in_any_order() {
    let options = with_areas(&[("Road", 7)]);
    let expected = read_in_order(&[0, 1, 2], &options).unwrap();
    let heights = corners(&expected).into_iter().map(|corners| corners[2].y as u8);
    let mut areas_by_height = Vec::from_iter(heights.zip(ids(&expected)));
    areas_by_height.sort();
    assert_eq!(areas_by_height, [(0, 0), (1, 7), (2, 0)]);
    assert!(expected.warnings()[0].contains("c.obj: line 4: left out points"));
    for order in [[0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let level = read_in_order(&order, &options).unwrap();
        assert_eq!((corners(&level), ids(&level)), (corners(&expected), ids(&expected)));
    }
}

#[test]
fn a_name_need_match_in_only_one_file() {
    let road = read_in_order(&[0, 1], &choosing(&["Road"], &[])).unwrap();
    assert_eq!((road.len(), road.corners(0)[0].y), (1, 1.0));
    assert!(road.warnings()[0].contains("a.obj: left out the whole file"));
    assert_refused(read_in_order(&[0, 1], &choosing(&[], &["Sky"])), r#"has "Ground", "Road""#);
    assert_refused(read_in_order(&[0, 1], &choosing(&[], &["Ground", "Road"])), "have no faces");
    assert_refused(read_in_order(&[0, 3], &ReadOptions::default()), "gone.obj: ");
}

#[test]
fn a_join_keeps_each_levels_areas_and_refuses_unlike_levels() {
    let marked = read_in_order(&[1], &with_areas(&[("Road", 7)])).unwrap();
    for other in [0, 2] {
        let plain = read_in_order(&[other], &ReadOptions::default()).unwrap();
        let joined = Level::join([marked.clone(), plain].map(Level::from)).unwrap();
        let Level::Triangles(joined) = joined else { panic!("not triangles") };
        assert_eq!(ids(&joined), [0, 1].map(|at| 7 * u8::from(joined.corners(at)[0].y == 1.0)));
    }
    let grid = Level::from(Grid::new(1, 1, |_, _| true).unwrap());
    assert_eq!(Level::join([grid.clone()]).unwrap(), grid);
    let solid = Level::from(marked.clone());
    for levels in [vec![], vec![solid.clone(), grid], vec![solid, Level::Walkable(marked)]] {
        assert!(matches!(Level::join(levels), Err(BakeError::Join(_))));
    }
}
