//! Learns from the operating system whether anything that a scan looks at may have changed.
//!
//! Linux queues an inotify event before the system call that caused it returns. So reading the queue
//! to its end is the barrier: it sees every change that was complete before. That needs no thread, and
//! the watches end with their descriptor. Other systems report changes late, so there is no watcher.

#[cfg(target_os = "linux")]
pub use inotify::Watcher;
#[cfg(not(target_os = "linux"))]
pub use nothing::Watcher;

#[cfg(target_os = "linux")]
mod inotify {
    use std::mem::MaybeUninit;
    use std::os::fd::OwnedFd;
    use std::path::{Path, PathBuf};
    use std::sync::{Mutex, MutexGuard, PoisonError};
    use std::time::Duration;

    use rustc_hash::FxHashSet;
    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
    use rustix::io::Errno;

    use crate::index::scan::matters;
    use crate::lang::generic::Grammars;

    /// File systems that change only through this kernel, unlike network mounts and a container's shared
    /// folders: ext4, XFS, Btrfs, tmpfs, overlayfs, F2FS, ZFS and bcachefs.
    const LOCAL_FILE_SYSTEMS: [u32; 8] = [
        0xef53,
        0x5846_5342,
        0x9123_683e,
        0x0102_1994,
        0x794c_7630,
        0xf2f5_2010,
        0x2fc1_2fc1,
        0xca45_1a4e,
    ];

    const EVENTS: WatchFlags = WatchFlags::ALL_EVENTS
        .difference(WatchFlags::ACCESS.union(WatchFlags::OPEN).union(WatchFlags::CLOSE_NOWRITE))
        .union(WatchFlags::DONT_FOLLOW);

    pub struct Watcher(Mutex<Option<Watches>>);

    struct Watches {
        queue: OwnedFd,
        /// Paths that are known to lead to something watched.
        watched: FxHashSet<PathBuf>,
        generation: u64,
    }

    impl Watcher {
        pub fn start() -> Self {
            let queue = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok();
            Self(Mutex::new(queue.map(|queue| Watches {
                queue,
                watched: FxHashSet::default(),
                generation: 0,
            })))
        }

        /// Call it before looking at `path`. If that cannot be watched, all watches are given back.
        pub fn watch(&self, path: &Path) {
            let mut guard = self.watches();
            let Some(watches) = guard.as_mut().filter(|watches| !watches.watched.contains(path))
            else {
                return;
            };
            let is_local = || {
                rustix::fs::statfs(path)
                    .map(|system| LOCAL_FILE_SYSTEMS.contains(&(system.f_type as u32)))
            };
            match inotify::add_watch(&watches.queue, path, EVENTS).and_then(|_| is_local()) {
                Ok(true) => drop(watches.watched.insert(path.to_owned())),
                // The directory around it reports when it comes back or becomes readable.
                Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS) => {}
                Ok(false) | Err(_) => *guard = None,
            }
        }

        /// A number that stays the same while nothing that is watched changes. `None` if there are no watches.
        pub fn generation(&self, grammars: &Grammars) -> Option<u64> {
            let mut guard = self.watches();
            if guard.as_mut()?.drain(grammars).is_err() {
                *guard = None;
            }
            Some(guard.as_ref()?.generation)
        }

        /// Returns at the next event, or after `limit`.
        pub fn wait(&self, limit: Duration) {
            let queue = self.watches().as_ref().and_then(|watches| watches.queue.try_clone().ok());
            match queue.zip(limit.try_into().ok()) {
                Some((queue, limit)) => {
                    _ = poll(&mut [PollFd::new(&queue, PollFlags::IN)], Some(&limit));
                }
                None => std::thread::sleep(limit),
            }
        }

        fn watches(&self) -> MutexGuard<'_, Option<Watches>> {
            self.0.lock().unwrap_or_else(PoisonError::into_inner)
        }
    }

    impl Watches {
        fn drain(&mut self, grammars: &Grammars) -> rustix::io::Result<()> {
            let mut buffer = [MaybeUninit::uninit(); 8192];
            let mut events = inotify::Reader::new(&self.queue, &mut buffer);
            loop {
                let event = match events.next() {
                    Err(Errno::AGAIN) => return Ok(()),
                    Err(Errno::INTR) => continue,
                    event => event?,
                };
                // An event with no name concerns a watched path itself, or says that the queue overflowed.
                let file = event.file_name().filter(|_| !event.events().contains(ReadFlags::ISDIR));
                if file.is_none() {
                    self.watched.clear();
                }
                if file.is_none_or(|name| matters(name.to_bytes(), grammars)) {
                    self.generation += 1;
                }
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod nothing {
    pub struct Watcher;

    impl Watcher {
        pub fn start() -> Self {
            Self
        }

        pub fn watch(&self, _: &std::path::Path) {}

        pub fn generation(&self, _: &crate::lang::generic::Grammars) -> Option<u64> {
            None
        }

        pub fn wait(&self, limit: std::time::Duration) {
            std::thread::sleep(limit);
        }
    }
}
