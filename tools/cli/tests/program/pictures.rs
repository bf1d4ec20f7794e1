use tiny_skia::Pixmap;

use crate::sandbox::Sandbox;

fn decode(sandbox: &Sandbox, name: &str) -> Pixmap {
    Pixmap::decode_png(&sandbox.read(name)).unwrap()
}

#[test]
fn islands_differ_in_colour_and_walls_are_background() {
    let sandbox = Sandbox::with_rooms();
    sandbox.succeed("render world.nav -o Rooms.PNG --size 400");
    let picture = decode(&sandbox, "Rooms.PNG");
    // Ten cells lie between margins of ten pixels.
    let at = |x: f32, z: f32| picture.pixel((10.0 + 38.0 * x) as u32, (10.0 + 38.0 * z) as u32);
    let (background, room, closet) = (picture.pixel(1, 1), at(0.3, 2.0), at(9.5, 2.0));
    assert_eq!(picture.width(), 400);
    assert_eq!([at(3.5, 1.5), at(8.5, 2.0)], [background; 2]);
    assert_eq!(at(7.7, 2.0), room);
    assert!(room != closet && room != background && closet != background);
}

#[test]
fn an_svg_names_its_parts() {
    let sandbox = Sandbox::with_rooms();
    sandbox.succeed("path world.nav --from 1,0,1 --to 7,0,3 --picture way.Svg");
    let text = String::from_utf8(sandbox.read("way.Svg")).unwrap();
    assert!(text.starts_with("<svg"));
    for part in ["islands", "polygons", "tile-borders", "portals", "path", "end"] {
        assert!(text.contains(&format!("class=\"{part}\"")), "no {part}");
    }
}

#[test]
fn a_far_world_looks_like_a_near_one() {
    let [near, far] = [0.0, 1e7].map(|shift| {
        let sandbox = Sandbox::with_square(shift, shift + 38.0);
        sandbox.succeed("render world.nav -o square.png --size 200");
        decode(&sandbox, "square.png")
    });
    assert_eq!(near.data().len(), far.data().len());
    assert!(near.data().iter().zip(far.data()).all(|(a, b)| a.abs_diff(*b) < 32));
}

#[test]
fn tiles_smaller_than_a_pixel_still_show() {
    let sandbox = Sandbox::new();
    sandbox.write_map(&[&format!(".{}.", "@".repeat(5000))]);
    sandbox.succeed("bake level.map -o world.nav --tile-size 1");
    sandbox.succeed("render world.nav -o specks.png --size 200");
    let picture = decode(&sandbox, "specks.png");
    let green = |x, y| picture.pixel(x, y).unwrap().green();
    let lit = |x| (0..picture.height()).any(|y| green(x, y) > green(0, 0) + 40);
    assert!((0..10).any(lit) && !(10..190).any(lit) && (190..200).any(lit));
}

#[test]
fn the_demo_takes_a_longer_way_and_leaves_a_world_and_a_picture() {
    let sandbox = Sandbox::new();
    let story = sandbox.succeed("demo");
    let lengths: Vec<f64> = story
        .lines()
        .filter_map(|line| line.strip_suffix(" m")?.rsplit(' ').next()?.parse().ok())
        .collect();
    assert!(matches!(lengths[..], [before, after] if before < after), "{story}");
    assert!(story.contains("Walked 120 agents"), "{story}");
    let picture = decode(&sandbox, "navtile-demo/town.png");
    assert_eq!(picture.width(), 1600);
    for group in [[0xff, 0xf0, 0x66, 0xff], [0xff, 0x8a, 0xe2, 0xff]] {
        let pixels = picture.data().chunks(4).filter(|pixel| *pixel == group).count();
        assert!(pixels > 60 * 20, "a group of 60 covers {pixels} pixels");
    }
    sandbox.succeed("check navtile-demo/town.nav");

    sandbox.succeed("demo -o some/where");
    assert_eq!(sandbox.read("some/where/town.png"), sandbox.read("navtile-demo/town.png"));
}
