//! Runs independent jobs on all processors, and hands their results over in the order of the jobs.

use std::collections::BTreeMap;
use std::sync::{Mutex, mpsc};
use std::thread;

/// The stack of each worker thread: what a main thread has on Linux and macOS. The nesting limits keep a compilation
/// well within it.
const STACK_BYTES: usize = 8 << 20;

/// Calls `work` for each job, and `report` on this thread as soon as that job and all before it are done.
pub fn in_order<J: Sync, R: Send>(jobs: &[J], work: impl Fn(&J) -> R + Sync, mut report: impl FnMut(&J, R)) {
    let threads = thread::available_parallelism().map_or(1, usize::from).min(jobs.len());
    let waiting = Mutex::new(jobs.iter().enumerate());
    let next = || waiting.lock().ok()?.next();
    let (sender, finished) = mpsc::channel();
    thread::scope(|scope| {
        for sender in vec![sender; if threads > 1 { threads } else { 0 }] {
            let work = &work;
            _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                std::iter::from_fn(next).try_for_each(|(index, job)| sender.send((index, work(job))).ok())
            });
        }
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, result) in finished {
            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                report(&jobs[due], result);
                due += 1;
            }
        }
    });
    // Jobs are left only if no thread was started, as on one processor or in WebAssembly.
    std::iter::from_fn(next).for_each(|(_, job)| report(job, work(job)));
}
