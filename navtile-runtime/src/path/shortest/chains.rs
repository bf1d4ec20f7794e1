//! Follows chains of hops: a path may take several, one after another.

use super::hops::Hop;

/// Past this many hops, a chain is bounded by its first or last hop alone, since the table of gaps
/// grows with their square.
pub const MAX_CHAINED_HOPS: usize = 768;

/// Costs are kept as `f32`, and this makes up for their rounding.
const SHRINK: f64 = 1.0 - 1e-4;

#[derive(Clone, Default)]
pub struct Chains {
    /// The hops and the unit that the gaps were measured for.
    hops: Vec<Hop>,
    unit: f64,
    /// From the end of each hop to the start of each, and the same table transposed.
    gaps: [Vec<f32>; 2],
    /// The costs of the hops that are not settled. The others have infinity here.
    open: Vec<f32>,
    closed: Vec<f32>,
}

/// Lowers the cost of reaching each hop as if any hop led straight to it.
pub fn shorten_roughly(hops: &[Hop], costs: &mut [f64]) {
    let least = hops
        .iter()
        .zip(&*costs)
        .fold(f64::INFINITY, |least, (hop, cost)| least.min(hop.cost + cost));
    costs.iter_mut().for_each(|cost| *cost = cost.min(least));
}

impl Chains {
    /// Lowers the costs from the start to each hop, and from each to a goal, by what going through
    /// other hops could save.
    pub fn shorten(&mut self, hops: &[Hop], unit: f64, costs: [&mut [f64]; 2]) {
        if self.hops != hops || self.unit != unit {
            hops.clone_into(&mut self.hops);
            self.unit = unit;
            let [gaps, transposed] = &mut self.gaps;
            gaps.clear();
            gaps.extend(
                hops.iter().flat_map(|a| hops.iter().map(|b| a.to.gap(&b.from, unit) as f32)),
            );
            transposed.clear();
            transposed.extend(
                (0..hops.len()).flat_map(|column| gaps[column..].iter().step_by(hops.len())),
            );
        }
        for (direction, costs) in costs.into_iter().enumerate() {
            self.run_dijkstra(direction, costs);
        }
    }

    /// The loops have no branches, so that they become vector instructions.
    fn run_dijkstra(&mut self, direction: usize, costs: &mut [f64]) {
        let (count, lesser) = (costs.len(), |a: f32, b: f32| if a < b { a } else { b });
        self.open.clear();
        self.open.extend(costs.iter().map(|&cost| cost as f32));
        self.open.resize(count.next_multiple_of(8), f32::INFINITY);
        self.closed.clear();
        self.closed.resize(count, 0.0);
        for _ in 0..count {
            let lanes =
                self.open.as_chunks::<8>().0.iter().fold([f32::INFINITY; 8], |least, next| {
                    std::array::from_fn(|i| lesser(least[i], next[i]))
                });
            let least = lanes.into_iter().fold(f32::INFINITY, lesser);
            let Some(next) = self.open[..count].iter().position(|&cost| cost == least) else {
                return;
            };
            costs[next] = f64::from(least) * SHRINK;
            self.open[next] = f32::INFINITY;
            self.closed[next] = f32::INFINITY;
            let (beyond, gaps) = (
                least + self.hops[next].cost as f32,
                &self.gaps[direction][next * count..][..count],
            );
            for ((cost, gap), closed) in self.open.iter_mut().zip(gaps).zip(&self.closed) {
                *cost = lesser(*cost, beyond + gap + closed);
            }
        }
    }
}
