//! The MCP server: a thin front that offers the table of operations as tools on stdin and stdout.
//!
//! The protocol runs on one thread that never waits for the index, so the handshake is answered at
//! once. Each call runs on a thread of its own, and even one that panics gets a reply. Nothing is
//! kept from the handshake, since clients of the newest revision make none.

mod projects;
mod tools;

use std::path::Path;
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use crate::error::{Context, Error, Result};
use crate::ops::{self, Arguments, Call, Format, OPERATIONS, Operation, Tool, ToolSet};
use projects::Projects;

/// Serves the repository around `directory` until stdin closes.
pub fn serve(directory: &Path, sets: &[ToolSet]) -> Result<()> {
    let server = Server::new(directory, OPERATIONS, sets)?;
    server.projects.index_in_background();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().cannot(|| "start the server")?;
    let outcome = runtime.block_on(async {
        match server.serve(rmcp::transport::stdio()).await {
            Ok(service) => service.waiting().await.map(drop).cannot(|| "go on serving"),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error).cannot(|| "start the MCP session"),
        }
    });
    // Nobody waits for calls that are still running, and an interrupted build loses nothing.
    runtime.shutdown_background();
    outcome
}

struct Server {
    projects: Arc<Projects>,
    offered: Vec<(&'static Tool, &'static Operation)>,
}

impl Server {
    fn new(directory: &Path, operations: &'static [Operation], sets: &[ToolSet]) -> Result<Self> {
        let tools = operations.iter().filter_map(|operation| Some((operation.tool.as_ref()?, operation)));
        let offered = tools.filter(|(tool, _)| sets.contains(&tool.set)).collect();
        Ok(Self { projects: Arc::new(Projects::open(directory)?), offered })
    }
}

fn call(projects: &Projects, operation: &Operation, mut given: JsonObject) -> Result<String> {
    let workspace = projects.workspace(given.remove(tools::PROJECT_PATH))?;
    let arguments = Arguments::check(operation, &given)?;
    let reply = Call { operation, workspace: &workspace, arguments, format: Format::Text, progress: None }.run()?;
    reply.notices.iter().for_each(|notice| eprintln!("{notice}"));
    Ok(reply.output)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION")))
            .with_instructions(tools::instructions(&self.offered))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<ListToolsResult, ErrorData> {
        let definitions = self.offered.iter().map(|(tool, operation)| tools::definition(tool, operation));
        Ok(ListToolsResult::with_all_items(definitions.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<CallToolResponse, ErrorData> {
        let Some(&(tool, operation)) = self.offered.iter().find(|(tool, _)| tool.name == request.name) else {
            let message = format!("there is no tool `{}`; `serve --tools all` offers every set", request.name);
            return Err(ErrorData::invalid_params(message, None));
        };
        let projects = Arc::clone(&self.projects);
        let running =
            tokio::task::spawn_blocking(move || call(&projects, operation, request.arguments.unwrap_or_default()));
        let outcome = running.await.unwrap_or_else(|panic| {
            Err(Error::new(format!("{} failed: {panic}", tool.name))
                .hint("this is a bug in git-codegraph; other calls still work"))
        });
        // Text alone: where there is structured content too, the main clients drop the text.
        Ok(match outcome {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(ops::report(&error))]),
        }
        .into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ops::{Effect, Reply};

    const fn operation(name: &'static str, run: fn(&Call<'_>) -> Result<Reply>) -> Operation {
        let tool = Some(Tool { name, set: ToolSet::Core, effect: Effect::Reads });
        Operation { command: name, summary: "", details: "", tool, parameters: &[], budget: None, run }
    }

    /// No real operation is known to panic, so this test brings a table of its own.
    const TABLE: &[Operation] = &[
        operation("explode", |_| panic!("out of range")),
        operation("greet", |_| Ok(Reply { output: "hello".to_owned(), is_negative: false, notices: Vec::new() })),
    ];

    #[tokio::test]
    async fn a_panic_is_a_reply_and_the_server_lives_on() {
        let directory = tempfile::tempdir().unwrap();
        let server = Server::new(directory.path(), TABLE, &[ToolSet::Core]).unwrap();
        let (server_end, client_end) = tokio::io::duplex(1 << 16);
        tokio::spawn(async { server.serve(server_end).await.unwrap().waiting().await });
        let client = ().serve(client_end).await.unwrap();

        let failed = client.call_tool(CallToolRequestParams::new("explode")).await.unwrap();
        assert_eq!(failed.is_error, Some(true));
        assert!(failed.content[0].as_text().unwrap().text.contains("out of range"));
        let answered = client.call_tool(CallToolRequestParams::new("greet")).await.unwrap();
        assert_eq!(answered.content[0].as_text().unwrap().text, "hello");
    }
}
