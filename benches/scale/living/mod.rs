//! What the parts of a living world cost, each as a ratio to the plain thing.

mod doors;
mod routes;

pub fn run() {
    doors::run();
    routes::run();
}
