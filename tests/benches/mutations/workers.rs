//! Running trials side by side.

use std::sync::Mutex;
use std::thread;

const WORKERS: usize = 2;

/// The results come in any order.
pub fn in_parallel<T: Send, R: Send>(jobs: Vec<T>, run: impl Fn(T) -> R + Sync) -> Vec<R> {
    let jobs = Mutex::new(jobs.into_iter());
    let next = || jobs.lock().unwrap().next();
    let work = || std::iter::from_fn(next).map(&run).collect::<Vec<_>>();
    thread::scope(|scope| {
        let workers = [(); WORKERS].map(|()| scope.spawn(work));
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    })
}
