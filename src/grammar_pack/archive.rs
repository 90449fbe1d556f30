//! Fetches the pack's one archive of all grammars, and takes a library out of it.

use std::collections::HashMap;
use std::env::consts::{ARCH, OS};
use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::{VERSION, directory, library_file_name};
use crate::disk::{self, NewFile};
use crate::error::{Context, Error, Result};

const RELEASES: &str = "https://github.com/xberg-io/tree-sitter-language-pack/releases/download";

/// Beside the folder of the libraries.
const ARCHIVES: &str = "bundles";

#[derive(Deserialize)]
struct Manifest {
    platforms: HashMap<String, Archive>,
}

#[derive(Deserialize)]
struct Archive {
    url: String,
    sha256: String,
}

/// Does nothing if the grammar is installed.
pub fn download(name: &str) -> Result<()> {
    let directory = directory().ok_or_else(|| Error::new("there is no cache directory"))?;
    let library = directory.join(library_file_name(name));
    if library.exists() {
        return Ok(());
    }

    let using = || format!("use the cache directory {}", directory.display());
    directory.parent().map_or(Ok(()), fs::create_dir_all).cannot(using)?;
    disk::create_private(&directory).cannot(using)?;
    if !disk::is_guarded(&directory) {
        return Err("others can write to it").cannot(using);
    }

    let bytes = unpack(&archive(&directory.with_file_name(ARCHIVES))?, &library)
        .cannot(|| "unpack the archive")?
        .ok_or_else(|| Error::new("the archive for this platform lacks it"))?;
    disk::replace(&library, &bytes, NewFile::Data).cannot(using)
}

pub fn remove_archive() -> io::Result<()> {
    match directory().map(|directory| fs::remove_dir_all(directory.with_file_name(ARCHIVES))) {
        Some(Err(error)) if error.kind() != ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}

/// It is kept in `folder` for the next installation, under a name that holds its digest.
fn archive(folder: &Path) -> Result<Vec<u8>> {
    let platform = format!("{OS}-{ARCH}").replace("macos-aarch64", "macos-arm64");
    let path_of = |digest: &str| -> PathBuf { folder.join(format!("{platform}-{digest}.tar.zst")) };
    for kept in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        if let Some(bytes) = fs::read(&kept).ok().filter(|bytes| path_of(&sha256(bytes)) == kept) {
            return Ok(bytes);
        }
    }

    let mirror = std::env::var("TREE_SITTER_LANGUAGE_PACK_MANIFEST_URL").ok();
    let url = mirror
        .filter(|url| !url.is_empty())
        .unwrap_or_else(|| format!("{RELEASES}/v{VERSION}/parsers.json"));
    let manifest: Manifest =
        serde_json::from_slice(&fetch(&url)?).cannot(|| format!("understand {url}"))?;
    let offer = manifest.platforms.get(&platform);
    let offer = offer.ok_or_else(|| Error::new(format!("the pack has none for {platform}")))?;

    let bytes = fetch(&offer.url)?;
    if sha256(&bytes) != offer.sha256 {
        return Err(Error::new(format!("{} does not have the SHA-256 of the manifest", offer.url)));
    }

    fs::create_dir_all(folder)
        .and_then(|()| disk::replace(&path_of(&offer.sha256), &bytes, NewFile::Data))
        .cannot(|| format!("use the cache directory {}", folder.display()))?;
    Ok(bytes)
}

/// curl knows the system's certificates and proxies, and spares each build a TLS library.
fn fetch(url: &str) -> Result<Vec<u8>> {
    if let Some(path) = url.strip_prefix("file://") {
        return fs::read(path).cannot(|| format!("read {url}"));
    }

    let mut curl = Command::new("curl");
    curl.args(["--fail", "--silent", "--show-error", "--location", "--globoff"]);
    curl.args(["--connect-timeout", "60", "--speed-time", "60", "--proto", "=https,http"]);
    let output = curl.args(["--url", url]).stdin(Stdio::null()).output();
    let output = output.cannot(|| "run curl, which must be on the PATH")?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(String::from_utf8_lossy(output.stderr.trim_ascii()))
            .cannot(|| format!("read {url}")),
    }
}

/// The member that is named as `library` is, in whichever folder.
fn unpack(archive: &[u8], library: &Path) -> io::Result<Option<Vec<u8>>> {
    for member in tar::Archive::new(zstd::Decoder::new(archive)?).entries()? {
        let mut member = member?;
        if member.path()?.file_name() == library.file_name() {
            let mut bytes = Vec::new();
            member.read_to_end(&mut bytes)?;
            return Ok(Some(bytes));
        }
    }
    Ok(None)
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
