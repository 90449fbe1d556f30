//! The socket between hooks and the screen: lines of JSON one way, and the name of a tier back.
//!
//! It lies in a directory that only this user can enter, and a hook believes no other. The path does not depend on
//! the environment, which clients trim, nor on the length of the repository's, since a socket's has about 100 bytes.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::enforce::Question;
use crate::disk::{create_private, is_private, own_directory_in};
use crate::error::{Context, Error, Result};
use crate::scope::Tier;

/// For all the questions of one call. A hook that runs into its client's timeout lets the call through.
const PATIENCE: Duration = Duration::from_secs(8);

/// A screen that has stopped reading must not hold up a call.
const WRITE_TIMEOUT: Duration = Duration::from_millis(200);

const LONGEST_SUBJECT: usize = 1000;

#[derive(Serialize, Deserialize)]
pub enum Message {
    Log { tool: String, subject: String, outcome: String },
    Ask { tool: String, path: PathBuf, needs: String, has: String, patience: Duration },
}

fn directory() -> PathBuf {
    own_directory_in(Path::new("/tmp"))
}

fn socket_for(root: &Path) -> PathBuf {
    directory().join(format!("{:016x}.guard", xxh3_64(root.as_os_str().as_encoded_bytes())))
}

/// A hook's end.
pub struct Link {
    stream: BufReader<UnixStream>,
    deadline: Instant,
}

impl Link {
    /// To the screen of the nearest directory, in or above one of `places`, that has one.
    pub fn to_screen<'p>(places: impl Iterator<Item = &'p PathBuf>) -> Option<Self> {
        let sockets = places.flat_map(|place| place.ancestors()).map(socket_for);
        let stream = is_private(&directory())
            .then_some(sockets)?
            .find_map(|socket| UnixStream::connect(socket).ok())?;
        stream.set_write_timeout(Some(WRITE_TIMEOUT)).ok()?;
        Some(Self { stream: BufReader::new(stream), deadline: Instant::now() + PATIENCE })
    }

    pub fn log(&mut self, tool: &str, subject: &str, outcome: &str) {
        let subject = subject[..subject.floor_char_boundary(LONGEST_SUBJECT)].to_owned();
        self.send(&Message::Log { tool: tool.to_owned(), subject, outcome: outcome.to_owned() });
    }

    /// The tier that the user grants. Silence grants none.
    pub fn ask(&mut self, question: &Question<'_>) -> Tier {
        let mut answer = || {
            let patience = self.deadline.checked_duration_since(Instant::now())?;
            let (tool, path) = (question.tool.to_owned(), question.path.to_owned());
            let (needs, has) = (question.needs.to_string(), question.has.to_string());
            self.stream.get_ref().set_read_timeout(Some(patience)).ok()?;
            self.send(&Message::Ask { tool, path, needs, has, patience })?;
            let mut line = String::new();
            self.stream.read_line(&mut line).ok().and_then(|_| Tier::named(line.trim_end()))
        };
        answer().unwrap_or(Tier::Blocked)
    }

    fn send(&mut self, message: &Message) -> Option<()> {
        self.stream
            .get_mut()
            .write_all((serde_json::to_string(message).ok()? + "\n").as_bytes())
            .ok()
    }
}

/// The screen's end, which is removed on drop.
pub struct Post {
    pub listener: UnixListener,
    pub socket: PathBuf,
}

impl Post {
    pub fn open(root: &Path) -> Result<Self> {
        let (directory, socket) = (directory(), socket_for(root));
        create_private(&directory).cannot(|| format!("create {}", directory.display()))?;
        if !is_private(&directory) {
            return Err(Error::new(format!(
                "{} is not a directory that only you can enter",
                directory.display()
            ))
            .hint("remove it, and start again"));
        }
        if UnixStream::connect(&socket).is_ok() {
            return Err(Error::new(format!(
                "a guard screen is already open for {}",
                root.display()
            ))
            .hint("use that one, or close it with Q"));
        }
        // A screen that was killed leaves its socket.
        std::fs::remove_file(&socket).ok();
        let listener =
            UnixListener::bind(&socket).cannot(|| format!("listen at {}", socket.display()))?;
        Ok(Self { listener, socket })
    }
}

impl Drop for Post {
    fn drop(&mut self) {
        std::fs::remove_file(&self.socket).ok();
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_socket_is_believed_only_where_nobody_else_can_put_one() {
        let scratch = tempfile::tempdir().unwrap();
        let (directory, link) = (scratch.path().join("sockets"), scratch.path().join("link"));
        create_private(&directory).unwrap();
        symlink(&directory, &link).unwrap();
        assert!(is_private(&directory) && !is_private(&link));
        std::fs::set_permissions(&directory, PermissionsExt::from_mode(0o730)).unwrap();
        assert!(!is_private(&directory));
    }
}
