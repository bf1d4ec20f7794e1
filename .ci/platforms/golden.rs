//! Fails unless this build gives the golden checksum.

use navtile_testing::golden;

fn main() {
    assert_eq!(golden::checksum(), golden::CHECKSUM);
}
