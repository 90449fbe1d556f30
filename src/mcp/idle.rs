//! What a server does while nobody waits for it: it prepares for later calls, and gives freed memory back to the system.
//!
//! The allocator would do that only on later allocations, so a server would keep the peak of its largest call.

use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

/// A thread that has had no call for this long ends, and so lets go of its pages.
pub const THREAD_LIFE: Duration = Duration::from_millis(500);
const QUIET: Duration = Duration::from_secs(1);

/// Send to it after each piece of work. In between, its thread sleeps. `prepare` is brief, and tells whether more is left.
pub fn after_work(mut prepare: impl FnMut() -> bool + Send + 'static) -> Sender<()> {
    let (worked, works) = channel();
    std::thread::spawn(move || {
        let mut is_prepared = false;
        while works.recv().is_ok() {
            while works.recv_timeout(QUIET).is_ok() {}
            while !is_prepared {
                is_prepared = !prepare();
                if works.try_recv().is_ok() {
                    while works.recv_timeout(QUIET).is_ok() {}
                }
            }

            // SAFETY: any thread may call it at any time.
            let release = || unsafe { libmimalloc_sys::mi_collect(true) };
            rayon::broadcast(|_| release());
            release();
        }
    });
    worked
}

/// The allocator asks for pages of 2 MiB, of which one byte in use holds all. A busy server would creep up to
/// several times the memory that it needs.
pub fn refuse_huge_pages() {
    #[cfg(target_os = "linux")]
    {
        const ON: libc::c_ulong = 1;
        const UNUSED: libc::c_ulong = 0;
        // SAFETY: this option takes four numbers and touches no memory. If it fails, nothing changes.
        unsafe { libc::prctl(libc::PR_SET_THP_DISABLE, ON, UNUSED, UNUSED, UNUSED) };
    }
}
