//! A small log of how many tokens the answers cost. It holds no name and no source.
//!
//! Each line is `operation calls served baseline`, with `-` for no baseline. Later fields are ignored.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::PathBuf;

use crate::error::{Context, Result};
use crate::index::Workspace;
use crate::index::cache::location::Location;

/// `git config codegraph.savingsLog false` turns it off.
const SETTING: &str = "codegraph.savingsLog";

/// A longer log is summed up, to a line for each operation.
const LONGEST_BYTES: u64 = 64 << 10;

pub struct Usage {
    pub operation: String,
    pub calls: u64,
    pub served: u64,
    pub baseline: Option<u64>,
}

pub struct UsageLog {
    path: PathBuf,
    is_on: bool,
}

impl Workspace {
    pub fn usage_log(&self) -> Result<UsageLog> {
        let repository = self.recall()?;
        let is_on =
            repository.as_ref().and_then(|repository| repository.switch(SETTING)) != Some(false);
        Ok(UsageLog {
            path: Location::choose(self.root(), repository.as_deref())?.lasting("savings.log"),
            is_on,
        })
    }
}

impl Usage {
    fn line(&self) -> String {
        let baseline = self.baseline.map_or("-".to_owned(), |tokens| tokens.to_string());
        format!("{} {} {} {baseline}\n", self.operation, self.calls, self.served)
    }

    /// A line that a crash cut short is left out.
    fn parse(line: &str) -> Option<Self> {
        let mut fields = line.strip_suffix('\n')?.split(' ');
        let (operation, mut number) = (fields.next()?.to_owned(), || {
            fields.next().map(|field| field.parse::<u64>().ok().filter(|&count| count < 1 << 48))
        });
        Some(Self { operation, calls: number()??, served: number()??, baseline: number()? })
    }
}

fn parse(bytes: &[u8]) -> Vec<Usage> {
    String::from_utf8_lossy(bytes).split_inclusive('\n').filter_map(Usage::parse).collect()
}

impl UsageLog {
    pub fn read(&self) -> Result<Vec<Usage>> {
        match fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            read => Ok(parse(&read.cannot(|| format!("read {}", self.path.display()))?)),
        }
    }

    pub fn clear(&self) -> Result<()> {
        match fs::remove_file(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed.cannot(|| format!("delete {}", self.path.display())),
        }
    }

    pub fn add(&self, usage: impl FnOnce() -> Usage) -> io::Result<()> {
        if !self.is_on {
            return Ok(());
        }
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(&self.path)?;
        file.lock()?;
        if file.seek(io::SeekFrom::End(0))? > LONGEST_BYTES {
            let (mut bytes, mut sums) = (Vec::new(), BTreeMap::new());
            file.rewind().and_then(|()| file.read_to_end(&mut bytes))?;
            for Usage { operation, calls, served, baseline } in parse(&bytes) {
                let sum = sums.entry((operation.clone(), baseline.is_some())).or_insert(Usage {
                    operation,
                    calls: 0,
                    served: 0,
                    baseline: None,
                });
                (sum.calls, sum.served, sum.baseline) = (
                    sum.calls + calls,
                    sum.served + served,
                    baseline.map(|more| sum.baseline.unwrap_or(0) + more),
                );
            }
            let text: String = sums.values().map(Usage::line).collect();
            file.rewind()
                .and_then(|()| file.write_all(text.as_bytes()))
                .and_then(|()| file.set_len(text.len() as u64))?;
        }
        file.write_all(usage().line().as_bytes())
    }
}
