//! A small game with everything on at once: storeys, followers, moving obstacles, doors, mud, links,
//! tiles that come and go, and a search in slices.

use fastrand::Rng;
use navtile::{
    Area, DVec3, Filter, Follower, Guidance, Mesh, Obstacle, OffMeshLink, PathOptions, Query,
};
use navtile_testing::bake::{bake_mesh, tiles_of};
use navtile_testing::scene::Soup;

use crate::{at, plan_distance};

const AGENTS: usize = 300;
/// The world changes for this many frames, and then stands still for everyone to arrive.
const BUSY_FRAMES: usize = 300;
const STRIDE: f64 = 0.3;
const MUD: Area = Area(1);
/// The wall that parts the ground runs along z at this x.
const WALL: f64 = 24.3;
/// Each door's area, and the stretch of z that it fills.
const DOORS: [(Area, [f64; 2]); 2] = [(Area(2), [8.0, 11.0]), (Area(3), [36.0, 39.0])];

/// A ramp leads to a bridge over the wall. A lift goes on to a roof, and a drop to the far side.
fn level() -> Mesh {
    let mut soup = Soup::default().floor([0.0, 48.0], [0.0, 48.0], 0.0);
    for [from, to] in [[0.0, 8.0], [11.0, 36.0], [39.0, 48.0]] {
        soup = soup.wall([WALL, from], [WALL, to], [0.0, 2.5]);
    }
    soup = soup.ramp([6.0, 16.0], [20.0, 26.0], [0.0, 3.0]).floor([16.0, 40.0], [20.0, 26.0], 3.0);
    let mut mesh = bake_mesh(soup.floor([28.0, 40.0], [16.0, 30.0], 6.0).level(), &tiles_of(8.0));
    let lift = OffMeshLink::new([34.0, 3.0, 23.0], [34.0, 6.0, 23.0]);
    mesh.add_off_mesh_link(&OffMeshLink { two_way: true, ..lift }).unwrap();
    mesh.add_off_mesh_link(&OffMeshLink::new([40.0, 3.0, 23.0], [42.0, 0.0, 23.0])).unwrap();
    for (area, [from, to]) in DOORS {
        let door = Obstacle::wall([WALL, from], [WALL, to], 0.6).between(0.0, 2.0);
        mesh.add_obstacle(&door.painting(area)).unwrap();
    }
    mesh.add_obstacle(&Obstacle::cylinder(at(23.0, 9.0), 4.0, 1.0).painting(MUD)).unwrap();
    mesh
}

fn barrel(number: usize, frame: usize) -> Obstacle {
    let (sin, cos) = libm::sincos(0.03 * frame as f64 + number as f64);
    let centre = [at(21.0, 36.0), at(12.0, 10.0), at(28.0, 12.0), DVec3::new(22.0, 3.0, 23.0)];
    Obstacle::cylinder(centre[number] + at(cos, sin) * 3.0, 0.6, 1.0)
}

fn filter(frame: usize) -> Filter {
    let is_shut = |door: usize| frame / (40 + 30 * door) % 2 == 1;
    let shut = (0..DOORS.len()).filter(|&door| is_shut(door));
    shut.fold(Filter::new().costing(MUD, 3.0).unwrap(), |it, door| it.excluding(DOORS[door].0))
}

fn spot(mesh: &Mesh, rng: &mut Rng) -> DVec3 {
    let mut tries =
        (0..1000).map(|_| DVec3::new(48.0 * rng.f64(), 9.0 * rng.f64(), 48.0 * rng.f64()));
    tries.find_map(|it| mesh.floor_beneath(it).unwrap()).unwrap().position()
}

/// Whether a move on the ground passes the wall anywhere but at an open door.
fn breaks_in(from: DVec3, to: DVec3, filter: &Filter) -> bool {
    if from.y > 1.0 || (from.x < WALL) == (to.x < WALL) {
        return false;
    }
    let z = from.lerp(to, (WALL - from.x) / (to.x - from.x)).z;
    // An agent on whom a door shuts steps out to the nearer side.
    let was_in_doorway = (from.x - WALL).abs() < 0.2;
    let is_way_in = |&(area, [low, high]): &(Area, [f64; 2])| {
        (low..high).contains(&z) && (filter.allows(area) || was_in_doorway)
    };
    !DOORS.iter().any(is_way_in)
}

struct Agent {
    follower: Follower,
    position: DVec3,
    /// Where its latest update left it.
    stood: DVec3,
}

impl Agent {
    /// Runs one frame, and checks its outcome against the level and a fresh search.
    fn step(&mut self, mesh: &Mesh, query: &mut Query, frame: usize) -> Guidance {
        let guidance = self.follower.update(mesh, query, self.position).unwrap();
        let Some(location) = self.follower.location() else {
            let floor = query.nearest(mesh, self.position, 0.0).unwrap();
            assert!(floor.is_none(), "frame {frame}: lost at {}", self.position);
            return guidance;
        };
        let (here, goal) = (location.position(), self.follower.goal().unwrap());
        assert!(query.nearest(mesh, here, 0.01).unwrap().is_some(), "frame {frame}: {here} is off");
        assert!(
            !breaks_in(self.stood, here, query.filter()) && (here.y - self.stood.y).abs() < 1.0,
            "frame {frame}: from {} to {here}",
            self.stood
        );
        self.stood = here;
        self.position = here;
        match guidance {
            Guidance::Walk(corner) => self.position = here.move_towards(corner, STRIDE),
            Guidance::OffMeshLink { .. } => {
                self.position = self.follower.take_off_mesh_link().unwrap();
                self.stood = self.position;
            }
            Guidance::Waiting(_) => {
                let outcome = query.path(mesh, location, goal).unwrap();
                assert!(outcome.path().is_none(), "frame {frame}: {here} waits for {goal}");
            }
            _ => assert!(plan_distance(here, goal) < 2.0, "frame {frame}: {here} is not {goal}"),
        }
        guidance
    }
}

#[test]
fn everyone_keeps_to_the_rules_and_arrives() {
    let (mut mesh, mut rng) = (level(), Rng::with_seed(1));
    let (mut query, mut sliced) = (Query::new(), Query::new());
    let barrels = [0, 1, 2, 3].map(|number| mesh.add_obstacle(&barrel(number, 0)).unwrap());
    let coords = Vec::from_iter(mesh.tiles().map(|tile| tile.coord()));
    let mut agents = Vec::from_iter((0..AGENTS).map(|_| {
        let (position, mut follower) = (spot(&mesh, &mut rng), Follower::new());
        follower.set_goal(&mesh, spot(&mesh, &mut rng)).unwrap();
        Agent { follower, position, stood: position }
    }));
    let begin = |sliced: &mut Query, mesh: &Mesh| {
        sliced.begin(mesh, at(2.0, 46.0), [[38.0, 6.0, 28.0]], &PathOptions::default()).unwrap();
    };
    begin(&mut sliced, &mesh);

    let (mut unloaded, mut searches, mut sliced_paths) = (None, vec![0], 0);
    for frame in 0..BUSY_FRAMES {
        for (number, &id) in barrels.iter().enumerate() {
            mesh.move_obstacle(id, &barrel(number, frame)).unwrap();
        }
        if frame % 15 == 14 {
            match unloaded.take() {
                Some(tile) => mesh.insert_tile(tile).unwrap(),
                None => unloaded = mesh.remove_tile(coords[rng.usize(..coords.len())]),
            }
        }
        query.set_filter(&filter(frame));
        for agent in &mut agents {
            if agent.step(&mesh, &mut query, frame) == Guidance::Arrived {
                agent.follower.set_goal(&mesh, spot(&mesh, &mut rng)).unwrap();
            }
        }
        searches.push(agents.iter().map(|agent| agent.follower.searches()).sum());
        if let Some(outcome) = sliced.resume(&mesh, 20).unwrap() {
            assert!(outcome.path().is_none_or(|path| mesh.holds(path)), "frame {frame}");
            sliced_paths += usize::from(outcome.path().is_some());
            begin(&mut sliced, &mesh);
        }
    }
    assert!(sliced_paths > 5, "{sliced_paths}");

    assert!(unloaded.is_none());
    query.set_filter(&filter(0));
    for frame in BUSY_FRAMES..BUSY_FRAMES + 400 {
        agents.retain_mut(|agent| agent.step(&mesh, &mut query, frame) != Guidance::Arrived);
    }
    assert_eq!(Vec::from_iter(agents.iter().map(|agent| agent.position)), []);

    let mut each_frame = Vec::from_iter(searches[1..].windows(2).map(|it| it[1] - it[0]));
    each_frame.sort_unstable();
    let (median, most) = (each_frame[each_frame.len() / 2], each_frame[each_frame.len() - 1]);
    let mean = each_frame.iter().sum::<u64>() as f64 / each_frame.len() as f64;
    println!(
        "searches a frame by {AGENTS} followers: median {median}, mean {mean:.1}, most {most}"
    );
    // The mean includes the frames in which a door or a tile changes everyone's way.
    assert!(median <= 13 && mean < 30.0, "median {median}, mean {mean}");
}
