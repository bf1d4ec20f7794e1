//! Benchmarks of single operations, on generated levels. `benches/peers` has the comparisons.

mod cdt;
mod decode;
mod following;
mod levels;
mod paths;
mod rebuild;
mod relink;

fn main() {
    let mut criterion = criterion::Criterion::default().configure_from_args();
    relink::by_portal_count(&mut criterion);
    relink::by_tiles_loaded(&mut criterion);
    rebuild::bench(&mut criterion);
    decode::bench(&mut criterion);
    paths::bench(&mut criterion);
    following::bench(&mut criterion);
    cdt::bench(&mut criterion);
    criterion.final_summary();
}
