//! Answers must be the same in every build.

use navtile_testing::golden::{CHECKSUM, checksum};

#[test]
fn a_scripted_run_has_one_checksum_on_any_number_of_threads() {
    for threads in [1, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(pool.install(checksum), CHECKSUM, "{threads} threads");
    }
}
