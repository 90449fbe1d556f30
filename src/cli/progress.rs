//! A progress bar for long work, drawn only on a terminal and gone before the answer is printed.

use std::io::IsTerminal;
use std::sync::OnceLock;

use indicatif::{ProgressBar, ProgressStyle};

use crate::index::Progress;

/// Fewer files are done before anyone could read the bar.
const FILES_WORTH_A_BAR: usize = 200;

#[derive(Default)]
pub(super) struct Bar(OnceLock<Option<ProgressBar>>);

impl Bar {
    pub fn show(&self, Progress { done, total }: Progress) {
        if total < FILES_WORTH_A_BAR {
            return;
        }
        let create = || {
            let style = ProgressStyle::with_template("Indexing {bar:30} {pos}/{len} files")
                .expect("the template is valid");
            ProgressBar::new(total as u64).with_style(style)
        };
        if let Some(bar) = self.0.get_or_init(|| std::io::stderr().is_terminal().then(create)) {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some(Some(bar)) = self.0.get() {
            bar.finish_and_clear();
        }
    }
}
