//! The folders that a client says it works in, such as those of `claude --add-dir`.

#![expect(deprecated, reason = "clients offer their folders in no other way")]

use std::path::PathBuf;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::service::RequestContext;

use crate::disk::canonical;
use crate::resolve::paths;

const PATIENCE: Duration = Duration::from_secs(5);

/// They are asked for each time, since the user adds and removes them. Empty if the client does not tell.
pub async fn folders(context: &RequestContext<RoleServer>) -> Vec<PathBuf> {
    if context.client_capabilities().is_none_or(|client| client.roots.is_none()) {
        return Vec::new();
    }

    let listed = tokio::time::timeout(PATIENCE, context.peer.list_roots()).await;
    let roots = listed.into_iter().flatten().flat_map(|listed| listed.roots);
    roots.filter_map(|root| canonical(paths::of_url(&root.uri)?.as_ref()).ok()).collect()
}
