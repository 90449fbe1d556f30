//! Object ids of either hash function, in a form that can be mapped.

use std::fmt;

use crate::error::{Context, Result};

/// The hash function of a repository. A directory that is no repository uses the default.
#[derive(Clone, Copy)]
pub struct HashKind(pub(super) gix::hash::Kind);

impl Default for HashKind {
    fn default() -> Self {
        Self(gix::hash::Kind::Sha1)
    }
}

impl HashKind {
    /// The id that git gives a blob of these bytes.
    pub fn blob_id(self, bytes: &[u8]) -> Result<Id> {
        self.object_id(gix::objs::Kind::Blob, bytes)
    }

    pub(super) fn object_id(self, kind: gix::objs::Kind, bytes: &[u8]) -> Result<Id> {
        Ok(Id::of(&gix::objs::compute_hash(self.0, kind, bytes).cannot(|| "hash an object")?))
    }
}

#[derive(
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    rkyv::Archive,
    rkyv::Serialize,
    rkyv::Deserialize,
    rkyv::Portable,
    rkyv::bytecheck::CheckBytes,
)]
#[rkyv(as = Self)]
#[bytecheck(crate = rkyv::bytecheck)]
#[repr(C)]
pub struct Id {
    /// Padded with zeros.
    digest: [u8; 32],
    len: u8,
}

impl Id {
    pub fn from_hex(hex: &[u8]) -> Option<Self> {
        gix::ObjectId::from_hex(hex).ok().map(|id| Self::of(&id))
    }

    pub(super) fn of(id: &gix::oid) -> Self {
        let mut digest = [0; 32];
        digest[..id.as_bytes().len()].copy_from_slice(id.as_bytes());
        Self { digest, len: id.as_bytes().len() as u8 }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.digest[..if self.len == 32 { 32 } else { 20 }]
    }

    pub(super) fn to_gix(self) -> gix::ObjectId {
        gix::ObjectId::from_bytes_or_panic(self.bytes())
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_gix().fmt(f)
    }
}
