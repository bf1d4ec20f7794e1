//! The threads that bake, load and survey.
//!
//! They are apart from Bevy's pools and from rayon's global one. A long bake would hold up the
//! game's other tasks in the former, and the steps of a large crowd in the latter.

use std::sync::LazyLock;

use bevy_tasks::futures::check_ready;
use bevy_tasks::{Task, TaskPool, TaskPoolBuilder};

/// A survey has a thread of its own, so that the next bake need not wait for it.
static TASKS: LazyLock<TaskPool> =
    LazyLock::new(|| TaskPoolBuilder::new().num_threads(2).thread_name("navtile".into()).build());

pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
    TASKS.spawn(async move { work() })
}

/// Takes the result of a task that has finished. It never waits.
pub fn take_finished<T>(task: &mut Option<Task<T>>) -> Option<T> {
    check_ready(task.as_mut()?).inspect(|_| *task = None)
}

/// Lets `work` spread its tiles over all cores but one, which is left to the frame.
#[cfg(all(feature = "parallel", not(target_family = "wasm")))]
pub fn on_spare_cores<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<rayon::ThreadPool> = LazyLock::new(|| {
        let threads = bevy_tasks::available_parallelism().saturating_sub(1).max(1);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.thread_name(|number| format!("navtile bake {number}"))
            .build()
            .expect("the system gives no more threads")
    });
    POOL.install(work)
}

#[cfg(not(all(feature = "parallel", not(target_family = "wasm"))))]
pub fn on_spare_cores<T>(work: impl FnOnce() -> T) -> T {
    work()
}
