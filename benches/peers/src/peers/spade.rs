//! Spade's constrained Delaunay triangulation, with counted unit edges.
//!
//! Spade does not count the users of a point or a constraint, so flat tables do that here. They
//! also spare it the search for any point that it already holds.

use anyhow::{Context, Result};
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, HintGenerator, Point2, Triangulation};

/// A lattice point.
pub type Corner = [i32; 2];

#[derive(Clone, Copy, Default)]
struct Site {
    vertex: Option<FixedVertexHandle>,
    users: u8,
    /// The users of the unit edges that leave towards higher x and higher z.
    edge_users: [u8; 2],
}

/// A triangulated square with its lowest corner at the origin. `Hint` picks where searches start.
pub struct Spade<Hint: HintGenerator<f64>> {
    cdt: ConstrainedDelaunayTriangulation<Point2<f64>, (), (), (), Hint>,
    sites: Vec<Site>,
    stride: i32,
}

impl<Hint: HintGenerator<f64>> Spade<Hint> {
    /// A square `size` units wide.
    pub fn new(size: i32) -> Result<Self> {
        let stride = size + 1;
        let sites = vec![Site::default(); (stride * stride) as usize];
        let mut spade = Self { cdt: Triangulation::new(), sites, stride };
        for corner in [[0, 0], [size, 0], [size, size], [0, size]] {
            spade.hold(corner)?;
        }
        Ok(spade)
    }

    /// Adds a user to the unit edge between `a` and `b`.
    pub fn enforce(&mut self, a: Corner, b: Corner) -> Result<()> {
        let (from, to) = (self.hold(a)?, self.hold(b)?);
        let users = self.edge_users(a, b);
        *users += 1;
        if *users == 1 {
            self.cdt.add_constraint(from, to);
        }
        Ok(())
    }

    /// Takes a user from the unit edge between `a` and `b`.
    pub fn release(&mut self, a: Corner, b: Corner) -> Result<()> {
        let users = self.edge_users(a, b);
        *users -= 1;
        if *users == 0 {
            let ends = self.site(a).vertex.zip(self.site(b).vertex);
            let edge = ends.and_then(|(from, to)| self.cdt.get_edge_from_neighbors(from, to));
            let edge = edge.context("spade lost a constraint")?.as_undirected().fix();
            self.cdt.remove_constraint_edge(edge);
        }
        self.let_go(a);
        self.let_go(b);
        Ok(())
    }

    /// Each triangle's counter-clockwise corners, with whether the edge that leaves each is
    /// constrained.
    pub fn triangles(&self) -> Vec<[(Corner, bool); 3]> {
        let edges = self.cdt.inner_faces().map(|face| face.adjacent_edges());
        edges
            .map(|edges| {
                edges.map(|edge| (corner(edge.from().position()), edge.is_constraint_edge()))
            })
            .collect()
    }

    fn site(&mut self, [x, z]: Corner) -> &mut Site {
        &mut self.sites[(z * self.stride + x) as usize]
    }

    fn edge_users(&mut self, a: Corner, b: Corner) -> &mut u8 {
        &mut self.site(a.min(b)).edge_users[usize::from(a[0] == b[0])]
    }

    fn hold(&mut self, at: Corner) -> Result<FixedVertexHandle> {
        let vertex = match self.site(at).vertex {
            Some(vertex) => vertex,
            None => self.cdt.insert(at.map(f64::from).into())?,
        };
        let site = self.site(at);
        site.vertex = Some(vertex);
        site.users += 1;
        Ok(vertex)
    }

    fn let_go(&mut self, at: Corner) {
        let site = self.site(at);
        site.users -= 1;
        let unused = site.users == 0;
        let Some(vertex) = site.vertex.take_if(|_| unused) else { return };
        self.cdt.remove(vertex);
        // Spade moves its last vertex into the gap.
        if let Some(moved) = self.cdt.get_vertex(vertex).map(|moved| corner(moved.position())) {
            self.site(moved).vertex = Some(vertex);
        }
    }
}

fn corner(position: Point2<f64>) -> Corner {
    [position.x as i32, position.y as i32]
}
