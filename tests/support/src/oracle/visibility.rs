//! Shortest lengths by Dijkstra's method over every pair of corners that see each other.

use std::collections::BTreeSet;

use navtile::Fine;

use super::floor::{Fan, Floor};

pub struct VisibilityGraph {
    corners: Vec<(Fine, Fan)>,
    /// For each corner, those in sight.
    neighbours: Vec<Vec<usize>>,
}

impl VisibilityGraph {
    pub fn new(floor: &Floor) -> Self {
        let vertices: BTreeSet<Fine> = floor.walls.iter().map(|wall| wall.from).collect();
        let corners: Vec<(Fine, Fan)> = vertices
            .into_iter()
            .flat_map(|point| floor.fans(point).into_iter().map(move |fan| (point, fan)))
            .filter(|(_, fan)| fan.is_corner())
            .collect();
        let mut neighbours = vec![Vec::new(); corners.len()];
        for (i, &(a, fan_a)) in corners.iter().enumerate() {
            for (j, &(b, fan_b)) in corners[..i].iter().enumerate() {
                if fan_a.holds(b - a) && fan_b.holds(a - b) && floor.sees(a, b) {
                    neighbours[i].push(j);
                    neighbours[j].push(i);
                }
            }
        }
        Self { corners, neighbours }
    }

    /// The length in sub-steps of the shortest walk between two points on the floor.
    pub fn shortest(&self, floor: &Floor, from: Fine, to: Fine) -> Option<f64> {
        if floor.sees(from, to) {
            return Some(from.distance(to));
        }
        let straight = |end: Fine, &(corner, fan): &(Fine, Fan)| {
            let in_sight = fan.holds(end - corner) && floor.sees(corner, end);
            if in_sight { corner.distance(end) } else { f64::INFINITY }
        };
        let mut costs: Vec<f64> = self.corners.iter().map(|c| straight(from, c)).collect();
        let mut open: Vec<usize> = (0..costs.len()).collect();
        while let Some(at) =
            (0..open.len()).min_by(|&a, &b| costs[open[a]].total_cmp(&costs[open[b]]))
        {
            let here = open.swap_remove(at);
            for &next in &self.neighbours[here] {
                let leg = self.corners[here].0.distance(self.corners[next].0);
                costs[next] = costs[next].min(costs[here] + leg);
            }
        }
        let totals = self.corners.iter().zip(costs).map(|(c, cost)| cost + straight(to, c));
        totals.filter(|total| total.is_finite()).min_by(f64::total_cmp)
    }
}
