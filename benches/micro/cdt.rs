//! Edits and searches in a triangulation of scattered points.

use criterion::{BenchmarkId, Criterion};
use navtile::Point;
use navtile::cdt::Cdt;

const SIZE: i32 = 4096;

pub fn bench(criterion: &mut Criterion) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut scatter = |count| -> Vec<_> {
        (0..count).map(|_| Point::new(random.i32(0..SIZE), random.i32(0..SIZE))).collect()
    };
    let probes = scatter(1024);
    let mut probes = probes.iter().copied().cycle();
    let mut probe = || probes.next().unwrap();

    let mut group = criterion.benchmark_group("cdt");
    for count in [100, 10_000] {
        let mut cdt = Cdt::new(Point::new(0, 0), Point::new(SIZE, SIZE)).unwrap();
        for point in scatter(count) {
            cdt.insert(point).unwrap();
        }
        group.bench_function(BenchmarkId::new("locate", count), |bencher| {
            bencher.iter(|| cdt.locate(probe()));
        });
        group.bench_function(BenchmarkId::new("insert_and_remove", count), |bencher| {
            bencher.iter(|| {
                let point = probe();
                cdt.insert(point).unwrap();
                cdt.remove(point).unwrap();
            });
        });
        group.bench_function(BenchmarkId::new("enforce_and_release", count), |bencher| {
            bencher.iter(|| {
                let (a, b) = (probe(), probe());
                cdt.enforce(a, b).unwrap();
                cdt.release(a, b).unwrap();
            });
        });
    }
}
