//! What the parts of a living world cost, each as a ratio to the plain thing.

mod doors;
mod ranges;
mod routes;
mod sizes;

pub fn run() {
    doors::run();
    ranges::run();
    routes::run();
    sizes::run();
}
