//! The MCP server: a thin front that offers the table of operations as tools on stdin and stdout.
//!
//! The protocol runs on one thread that never waits for the index, so the handshake is answered at
//! once. Each call waits for one of a few threads, and even one that panics gets a reply. Nothing is
//! kept from the handshake, since clients of the newest revision make none.

mod idle;
mod offered;
mod projects;
mod tools;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    JsonObject, ListToolsResult, PaginatedRequestParams, ProgressNotificationParam,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::Semaphore;

use crate::agent::PROJECT_PATH;
use crate::error::{Context, Error, Result};
use crate::index::Progress;
use crate::ops::{
    self, Arguments, Call, Caveats, Format, Front, OPERATIONS, Operation, Tool, ToolSet,
};
use crate::query::support::Cancellation;
use projects::{Project, Projects};

/// How often a call that waits for the index tells how far that has come.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// How often any other call tells that it is still at work. Some clients give up on one that is silent for a minute.
const HEARTBEAT: Duration = Duration::from_secs(2);

/// Further calls wait. Each may use all cores, so the room is for those that wait themselves, as `run` does.
const CALLS_AT_ONCE: usize = 16;

static TURNS: Semaphore = Semaphore::const_new(CALLS_AT_ONCE);

/// Serves `roots`, or else the repository around `directory`, until stdin closes.
pub fn serve(directory: &Path, roots: &[PathBuf], sets: &[ToolSet]) -> Result<()> {
    idle::refuse_huge_pages();
    let server = Server::new(Projects::open(directory, roots)?, OPERATIONS, sets);
    server.projects.index_in_background(server.worked.clone());
    let runtime = tokio::runtime::Builder::new_current_thread()
        // Stdin and stdout take one each, and must never wait for a call.
        .max_blocking_threads(CALLS_AT_ONCE + 2)
        .thread_keep_alive(idle::THREAD_LIFE)
        .enable_all()
        .build()
        .cannot(|| "start the server")?;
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
    projects: Projects,
    offered: Vec<(&'static Tool, &'static Operation)>,
    worked: Sender<()>,
}

impl Server {
    fn new(projects: Projects, operations: &'static [Operation], sets: &[ToolSet]) -> Self {
        let tools =
            operations.iter().filter_map(|operation| Some((operation.tool.as_ref()?, operation)));
        let offered = tools.filter(|(tool, _)| sets.contains(&tool.set)).collect();
        Self { worked: idle::after_work(projects.preparation()), projects, offered }
    }
}

fn call(
    project: &Project,
    operation: &Operation,
    given: &JsonObject,
    warning: Option<String>,
    cancellation: &Cancellation,
) -> Result<String> {
    let (arguments, workspace) = (Arguments::check(operation, given)?, &project.workspace);
    let progress = &|progress| project.note(progress);
    let reply = Call {
        operation,
        workspace,
        arguments,
        format: Format::Text,
        front: Front::Mcp,
        progress: Some(progress),
        cancellation,
        caveats: Caveats::from_iter(warning),
    }
    .run()?;
    reply.notices.iter().for_each(|notice| eprintln!("{notice}"));
    Ok(reply.output)
}

/// Runs a call on a thread of its own, and meanwhile keeps in touch with the client.
async fn attend(
    project: Arc<Project>,
    operation: &'static Operation,
    given: JsonObject,
    warning: Option<String>,
    context: RequestContext<RoleServer>,
) -> Result<String> {
    let cancellation = Arc::new(Cancellation::default());
    let mut running = std::pin::pin!(async {
        let turn = TURNS.acquire().await;
        let (project, cancellation) = (Arc::clone(&project), Arc::clone(&cancellation));
        let work = move || {
            // A cancelled call keeps its turn for as long as it keeps its thread.
            let _turn = turn;
            call(&project, operation, &given, warning, &cancellation)
        };
        tokio::task::spawn_blocking(work).await
    });

    let (token, mut reported) = (context.meta.get_progress_token(), 0);
    let (started, mut last_word) = (Instant::now(), Instant::now());
    loop {
        tokio::select! {
            outcome = &mut running => return outcome.unwrap_or_else(|panic| {
                Err(Error::new(format!("`{}` failed: {panic}", operation.command))
                    .hint("this is a bug in git-codegraph; other calls still work"))
            }),
            () = context.ct.cancelled() => {
                cancellation.cancel();
                return cancellation.heed().map(|()| String::new());
            }
            () = tokio::time::sleep(PROGRESS_INTERVAL), if token.is_some() => {}
        }
        let Some(token) = token.clone() else { continue };

        // The protocol asks that progress only grows.
        let note = match project.progress().filter(|now| now.done > reported) {
            Some(Progress { done, total }) => {
                reported = done;
                let note = ProgressNotificationParam::new(token, done as f64);
                note.with_total(total as f64).with_message("Indexing")
            }
            None if last_word.elapsed() >= HEARTBEAT => {
                reported += 1;
                let message = format!("Running for {} s", started.elapsed().as_secs());
                ProgressNotificationParam::new(token, reported as f64).with_message(message)
            }
            None => continue,
        };
        last_word = Instant::now();
        context.peer.notify_progress(note).await.ok();
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(
                env!("CARGO_PKG_NAME"),
                env!("CARGO_PKG_VERSION"),
            ))
            .with_instructions(tools::instructions(&self.offered, self.projects.roots()))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<ListToolsResult, ErrorData> {
        let definitions =
            self.offered.iter().map(|(tool, operation)| tools::definition(tool, operation));
        Ok(ListToolsResult::with_all_items(definitions.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> std::result::Result<CallToolResponse, ErrorData> {
        let Some(&(_, operation)) = self.offered.iter().find(|(tool, _)| tool.name == request.name)
        else {
            let message = format!(
                "there is no tool `{}`; `serve --tools all` offers every set",
                request.name
            );
            return Err(ErrorData::invalid_params(message, None));
        };
        let mut given = request.arguments.unwrap_or_default();
        let named = given.remove(PROJECT_PATH).filter(|path| !path.is_null() && path != "");
        let may_mean_another = named.is_none() && self.projects.roots().len() > 1;
        let remind = |error: Error| match may_mean_another {
            true => error.hint(format!("this asked the first root; {PROJECT_PATH} picks another")),
            false => error,
        };
        let mut found = self.projects.project(named.clone());
        if found.is_err()
            && let Some(path) = self.projects.may_be_offered(named.as_ref())
        {
            let folders = offered::folders(&context).await;
            found = self.projects.offered(path, &folders).map(|it| Ok((it, None))).unwrap_or(found);
        }

        let outcome = match found {
            Ok((project, warning)) => {
                let outcome = attend(project, operation, given, warning.clone(), context).await;
                outcome.map_err(|error| remind(warning.into_iter().fold(error, Error::hint)))
            }
            Err(error) => Err(error),
        };
        self.worked.send(()).ok();
        // Text alone: where there is structured content too, the main clients drop the text.
        Ok(match outcome {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(ops::describe(&error))]),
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
        Operation {
            command: name,
            summary: "",
            details: "",
            tool,
            parameters: &[],
            budget: None,
            run,
        }
    }

    /// No real operation is known to panic, so this test brings a table of its own.
    const TABLE: &[Operation] = &[
        operation("explode", |_| panic!("out of range")),
        operation("greet", |_| Ok(Reply { output: "hello".to_owned(), ..Reply::default() })),
    ];

    #[tokio::test]
    async fn a_panic_is_a_reply_and_the_server_lives_on() {
        let directory = tempfile::tempdir().unwrap();
        let server =
            Server::new(Projects::open(directory.path(), &[]).unwrap(), TABLE, &[ToolSet::Core]);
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
