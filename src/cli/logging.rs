//! A log of the stages of a call on stderr, for whoever sets a filter in the environment.
//!
//! Invariant: our own spans and events hold only commands, counts and times, so they need no mask and obey any scope.

use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::fmt::{self, format::FmtSpan, time::uptime};
use tracing_subscriber::layer::SubscriberExt;

use crate::answer::escaped;
use crate::resolve::STEPS;

const FILTER: &str = "CODEGRAPH_LOG";

/// A filter that cannot be read is no error, since a client would take a failing guard for a denial.
pub(super) fn start() {
    let Some(filter) = std::env::var_os(FILTER).filter(|filter| !filter.is_empty()) else { return };
    let targets = match filter.to_string_lossy().parse::<Targets>() {
        Ok(targets) => targets,
        Err(cause) => {
            let cause = cause.to_string();
            return super::complain(&format!(
                "warning: {FILTER} is ignored: {}\nhint: set it to `debug`, or to `git_codegraph::index=debug`\n",
                escaped(&cause)
            ));
        }
    };

    let lines = fmt::layer()
        .with_writer(std::io::stderr)
        .with_timer(uptime())
        .with_span_events(FmtSpan::CLOSE);
    let log = tracing_subscriber::registry()
        .with(lines)
        .with(targets)
        .with(filter_fn(|event| event.target() != STEPS));

    // A program that embeds us may have a log of its own, which then stays.
    tracing::subscriber::set_global_default(log).ok();
}
