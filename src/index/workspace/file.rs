//! A path of a view, with the key of its facts and the place of its bytes.

use crate::git::Id;
use crate::index::scan::content::Content;
use crate::lang::Dialect;
use crate::store::Key;

#[derive(Clone)]
pub struct File {
    pub path: String,
    pub dialect: Dialect,
    pub key: Key,
    pub origin: Origin,
    /// What `HEAD` has at its path, where that is not the blob of its key.
    other_blob: Option<Box<Id>>,
}

#[derive(Clone, Copy)]
pub enum Origin {
    Worktree { checksum: u64, is_committed: bool },
    Blob,
}

impl File {
    pub fn in_git(path: String, dialect: Dialect, key: Key) -> Self {
        Self { path, dialect, key, origin: Origin::Blob, other_blob: None }
    }

    pub fn on_disk(path: String, dialect: Dialect, content: Content, in_head: Option<Id>) -> Self {
        let committed = in_head.filter(|&blob| content.is_checkout_of(blob));
        // A file over the limit is not hashed, so only its path can be compared.
        let is_committed = committed.is_some() || content.is_too_large() && in_head.is_some();
        Self {
            path,
            dialect,
            key: Key::new(committed.unwrap_or(content.blob), dialect),
            origin: Origin::Worktree { checksum: content.checksum, is_committed },
            other_blob: in_head.filter(|_| committed.is_none()).map(Box::new),
        }
    }

    /// The same file with other bytes on disk.
    pub fn saved_as(&self, content: Content) -> Self {
        let own = self.is_committed().then_some(self.key.blob);
        let in_head = self.other_blob.as_deref().copied().or(own);
        Self::on_disk(self.path.clone(), self.dialect, content, in_head)
    }

    pub fn is_committed(&self) -> bool {
        !matches!(self.origin, Origin::Worktree { is_committed: false, .. })
    }

    /// Whether some snapshot may have its block.
    pub fn may_be_stored(&self) -> bool {
        self.is_committed() && Dialect::of_path(&self.path).is_some()
    }
}
