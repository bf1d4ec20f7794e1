//! What the parts of a living world cost, each as a ratio to the plain thing.

mod doors;

pub fn run() {
    doors::run();
}
