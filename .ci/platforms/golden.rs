//! Fails unless this build gives the golden checksum.

#[path = "../../tests/navtile/golden/script.rs"]
mod script;

fn main() {
    assert_eq!(script::checksum(), script::CHECKSUM);
}
