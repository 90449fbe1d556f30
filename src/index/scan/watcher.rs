//! Learns from the operating system what may have changed among all that a scan looks at.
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

    use rustc_hash::{FxHashMap, FxHashSet};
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

    /// So many changed files are about as much work as a scan.
    const MOST_TOUCHED: usize = 256;

    pub struct Watcher(Mutex<Option<Watches>>);

    struct Watches {
        queue: OwnedFd,
        /// Paths that are known to lead to something watched.
        watched: FxHashSet<PathBuf>,
        /// By watch, its one path. `None` if a mount or a hard link gives it several.
        paths: FxHashMap<i32, Option<PathBuf>>,
        generation: u64,
        /// Each file with the generation of its last event.
        touched: FxHashMap<PathBuf, u64>,
        /// The generation of the last event that `touched` does not hold.
        last_untold: u64,
    }

    impl Watcher {
        pub fn start() -> Self {
            let queue = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok();
            Self(Mutex::new(queue.map(|queue| Watches {
                queue,
                watched: FxHashSet::default(),
                paths: FxHashMap::default(),
                generation: 0,
                touched: FxHashMap::default(),
                last_untold: 0,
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
            let added = inotify::add_watch(&watches.queue, path, EVENTS);
            match added.and_then(|watch| Ok(is_local()?.then_some(watch))) {
                Ok(Some(watch)) => {
                    watches.watched.insert(path.to_owned());
                    let known = watches.paths.entry(watch).and_modify(|other| *other = None);
                    known.or_insert_with(|| Some(path.to_owned()));
                }
                // The directory around it reports when it comes back or becomes readable.
                Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS) => {}
                Ok(None) | Err(_) => *guard = None,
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

        /// The paths of the files that were written, made or deleted after a generation. `None` if more has changed.
        pub fn touched_since(&self, generation: u64) -> Option<Vec<PathBuf>> {
            let guard = self.watches();
            let watches = guard.as_ref().filter(|watches| watches.last_untold <= generation)?;
            let later = watches.touched.iter().filter(|(_, last)| **last > generation);
            Some(later.map(|(path, _)| path.clone()).collect())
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
                if file.is_some_and(|name| !matters(name.to_bytes(), grammars)) {
                    continue;
                }
                if file.is_none() {
                    self.watched.clear();
                    self.paths.clear();
                }

                self.generation += 1;
                let folder = self.paths.get(&event.wd()).and_then(Option::as_ref);
                let path = folder.zip(file.and_then(|name| name.to_str().ok()));
                match path.filter(|_| self.touched.len() < MOST_TOUCHED) {
                    Some((folder, name)) => {
                        _ = self.touched.insert(folder.join(name), self.generation)
                    }
                    None => {
                        self.touched.clear();
                        self.last_untold = self.generation;
                    }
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

        pub fn touched_since(&self, _: u64) -> Option<Vec<std::path::PathBuf>> {
            None
        }

        pub fn wait(&self, limit: std::time::Duration) {
            std::thread::sleep(limit);
        }
    }
}
