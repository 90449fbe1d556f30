//! What each client reads, and what its user has to know.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::files::Files;
use super::json::{self, Entry, Extension, Identity};
use super::part::{Content, Part, Role};
use super::{PROGRAM, Project, SERVER, toml};
use crate::error::{Error, Result};

pub const CLIENTS: &[&str] = &[
    "claude",
    "codex",
    "gemini",
    "cursor",
    "vscode",
    "copilot",
    "devin",
    "windsurf",
    "cline",
    "opencode",
    "claude-desktop",
    "pk-agent",
    "droid",
];

/// Every file that some client takes its rules from.
pub const RULES_FILES: [&str; 6] =
    [AGENTS, "AGENTS.override.md", CLAUDE, ".claude/CLAUDE.md", GEMINI, COPILOT];

const AGENTS: &str = "AGENTS.md";
const CLAUDE: &str = "CLAUDE.md";
const GEMINI: &str = "GEMINI.md";
const COPILOT: &str = ".github/copilot-instructions.md";
const CLAUDE_SETTINGS: &str = ".claude/settings.json";
const DEVIN_HOOKS: &str = ".devin/hooks.v1.json";
const GEMINI_SETTINGS: &str = ".gemini/settings.json";

/// The rules name tools of both sets.
pub const SERVE: [&str; 3] = ["serve", "--tools", "core,workflow"];

/// Ends a hook's command alike in a POSIX shell and in PowerShell. Our replies to these clients are on stdout.
pub const NEVER_FAILS: &str = "; exit 0";

/// Gemini CLI and Copilot deny a call if its hook fails, as one does whose program is missing. Copilot also runs
/// Claude's hooks. The other clients go on, and some of them start hooks with cmd.exe, which has no `;`.
const DENY_ON_FAILURE: [&str; 4] = ["claude", "gemini", "vscode", "copilot"];

/// Of the plugin that version 0.1.0 wrote, which opencode 2 does not load.
const FIRST_OPENCODE_PLUGIN: u64 = 0x68f5_feb0_48f7_cfaa;

/// For clients that would give up on a tool before `run` does.
pub const TOOL_SECONDS: u32 = 600;

const NO_HOOK: &str =
    "it has no pre-tool hook, so a scope binds only our own tools, and whole files can be read";

#[derive(Default)]
pub struct Setup {
    pub parts: Vec<Part>,
    /// The file that the client takes its rules from now.
    pub rules: Option<PathBuf>,
    /// Settings that turn hooks off: the file, a JSON pointer, and the value that does it.
    pub switches: &'static [(&'static str, &'static str, bool)],
    /// What keeps it from loading a JSON file, as far as that is known.
    pub rejects: &'static [Extension],
    pub limits: &'static [&'static str],
    /// Why the user may need another client wired, and which.
    pub successor: Option<(&'static str, &'static str)>,
    /// What the user has to do before the client uses it.
    pub next: &'static str,
}

/// The guard judges even tools that it does not know by the paths in their input, so hooks match every tool.
pub fn setup(client: &str, project: &Project) -> Result<Setup> {
    let ending = if DENY_ON_FAILURE.contains(&client) { NEVER_FAILS } else { "" };
    let command = format!("{PROGRAM} guard {client}{ending}");
    let after = format!("{PROGRAM} after-edit {client}{ending}");
    let hook = |role, file: &str, event, value: Value, companion| {
        let command =
            if matches!(role, Role::EditHook | Role::EndHook) { &after } else { &command };
        let entry = Entry {
            // Devin's file holds nothing else.
            path: if client == "devin" { vec![event] } else { vec!["hooks", event] },
            identity: Identity::Command(command.trim_end_matches(NEVER_FAILS).to_owned()),
            earlier: serde_json::from_str(&value.to_string().replace(NEVER_FAILS, "")).ok(),
            value,
            companion,
        };
        Part { role, files: vec![file.into()], content: Content::Json(entry) }
    };
    let handler = json!({ "type": "command", "command": command });
    let group = |matcher| json!({ "matcher": matcher, "hooks": [handler] });
    let after_handler = json!({ "type": "command", "command": after });
    let after_edits = |file, event, matcher| {
        hook(
            Role::EditHook,
            file,
            event,
            json!({ "matcher": matcher, "hooks": [after_handler] }),
            None,
        )
    };
    let at_end =
        |file, event| hook(Role::EndHook, file, event, json!({ "hooks": [after_handler] }), None);
    let standard = json!({ "command": PROGRAM, "args": SERVE });
    // Editors may start a server anywhere, and expand this variable.
    let in_editor =
        json!({ "type": "stdio", "command": PROGRAM, "args": serving("${workspaceFolder}") });
    // A new file could hide one that the client reads only in its absence.
    let rules = |read: &[&str], new: &str| {
        Some(PathBuf::from(
            read.iter().copied().find(|file| project.root.join(file).is_file()).unwrap_or(new),
        ))
    };
    let copilot_hooks = |file| {
        let version = || Some(("version", json!(1)));
        [
            hook(Role::Hook, file, "PreToolUse", handler.clone(), version()),
            hook(Role::EditHook, file, "PostToolUse", after_handler.clone(), version()),
            hook(Role::EndHook, file, "Stop", after_handler.clone(), version()),
        ]
    };

    Ok(match client {
        "claude" => Setup {
            parts: vec![
                server(&[".mcp.json"], "mcpServers", standard, None),
                hook(Role::Hook, CLAUDE_SETTINGS, "PreToolUse", group("*"), None),
                after_edits(CLAUDE_SETTINGS, "PostToolUse", "Edit|Write|NotebookEdit|Bash"),
                at_end(CLAUDE_SETTINGS, "Stop"),
            ],
            rules: rules(&[CLAUDE, ".claude/CLAUDE.md", AGENTS], CLAUDE),
            switches: &[
                (CLAUDE_SETTINGS, "/disableAllHooks", true),
                (".claude/settings.local.json", "/disableAllHooks", true),
            ],
            rejects: &[Extension::Comment, Extension::TrailingComma],
            limits: &[
                "files mentioned with @ pass no hook",
                "a session started in a subdirectory does not load the hook",
            ],
            next: "start `claude` in the root, trust the folder, and approve the server codegraph",
            ..Setup::default()
        },
        "codex" => Setup {
            parts: vec![
                Part {
                    role: Role::Server,
                    files: vec![".codex/config.toml".into()],
                    content: Content::Toml(toml::Server {
                        arguments: SERVE.map(str::to_owned).into(),
                    }),
                },
                hook(Role::Hook, ".codex/hooks.json", "PreToolUse", group("*"), None),
                after_edits(".codex/hooks.json", "PostToolUse", "apply_patch|Bash"),
                at_end(".codex/hooks.json", "Stop"),
            ],
            rules: rules(&["AGENTS.override.md"], AGENTS),
            rejects: &[Extension::Comment, Extension::TrailingComma, Extension::ByteOrderMark],
            limits: &[
                "it reads files through the shell, where the guard judges only the commands that it can parse",
            ],
            next: "start `codex`, trust the project, and approve the hook in /hooks; until then it is skipped",
            ..Setup::default()
        },
        "gemini" => {
            let names = gemini_context(project);
            let names: Vec<_> = names.iter().map(String::as_str).collect();
            Setup {
                parts: vec![
                    server(&[GEMINI_SETTINGS], "mcpServers", standard, None),
                    hook(Role::Hook, GEMINI_SETTINGS, "BeforeTool", group("*"), None),
                    hook(
                        Role::AfterHook,
                        GEMINI_SETTINGS,
                        "AfterTool",
                        group("grep_search|run_shell_command"),
                        None,
                    ),
                    after_edits(
                        GEMINI_SETTINGS,
                        "AfterTool",
                        "write_file|replace|run_shell_command",
                    ),
                    at_end(GEMINI_SETTINGS, "AfterAgent"),
                ],
                rules: rules(&names, names.first().unwrap_or(&GEMINI)),
                switches: &[(GEMINI_SETTINGS, "/hooksConfig/enabled", false)],
                rejects: &[Extension::TrailingComma, Extension::ByteOrderMark],
                limits: &["files mentioned with @ may pass no hook"],
                next: "start `gemini` in the root and trust the folder; it warns once about the new hooks",
                ..Setup::default()
            }
        }
        "cursor" => {
            let hook = |role, event, value| {
                hook(role, ".cursor/hooks.json", event, value, Some(("version", json!(1))))
            };
            Setup {
                parts: vec![
                    server(&[".cursor/mcp.json"], "mcpServers", in_editor, None),
                    hook(Role::Hook, "preToolUse", json!({ "command": command })),
                    hook(
                        Role::AfterHook,
                        "postToolUse",
                        json!({ "command": command, "matcher": "Grep|Shell" }),
                    ),
                    hook(
                        Role::EditHook,
                        "postToolUse",
                        json!({ "command": after, "matcher": "Write|Delete|Shell" }),
                    ),
                    hook(Role::EndHook, "stop", json!({ "command": after })),
                ],
                rules: Some(AGENTS.into()),
                limits: &["open and attached files, and Cursor's own index, pass no hook"],
                next: "trust the workspace, and enable the server codegraph in Cursor's MCP settings",
                ..Setup::default()
            }
        }
        "vscode" => Setup {
            parts: std::iter::once(server(&[".vscode/mcp.json"], "servers", in_editor, None))
                .chain(copilot_hooks(".github/hooks/codegraph.json"))
                .collect(),
            rules: rules(&[COPILOT], AGENTS),
            limits: &[
                "open and attached files pass no hook",
                "hooks are a preview, which an organisation can turn off",
            ],
            next: "trust the workspace, and confirm the server codegraph when VS Code first starts it",
            ..Setup::default()
        },
        "copilot" => Setup {
            parts: std::iter::once(server(&[".github/mcp.json"], "mcpServers", standard, None))
                .chain(copilot_hooks(".github/hooks/codegraph-cli.json"))
                .collect(),
            rules: rules(&[COPILOT], AGENTS),
            limits: &["files mentioned with @ may pass no hook"],
            next: "start `copilot` in the root and trust the folder",
            ..Setup::default()
        },
        "devin" => Setup {
            parts: vec![
                server(&[".devin/mcp_config.json"], "mcpServers", standard, None),
                hook(Role::Hook, DEVIN_HOOKS, "PreToolUse", group(""), None),
                after_edits(DEVIN_HOOKS, "PostToolUse", "edit|write|exec|patch"),
                at_end(DEVIN_HOOKS, "Stop"),
            ],
            rules: Some(AGENTS.into()),
            limits: &["open and attached files pass no hook"],
            next: "start a new session of Devin Local or Devin CLI, and see that /hooks lists the hooks",
            ..Setup::default()
        },
        "windsurf" => {
            let events = ["pre_read_code", "pre_write_code", "pre_run_command", "pre_mcp_tool_use"];
            let hooks = events.map(|event| {
                hook(Role::Hook, ".windsurf/hooks.json", event, json!({ "command": command }), None)
            });
            let server = server_for_user(
                project.home()?.join(".codeium/windsurf/mcp_config.json"),
                project,
                None,
            )?;
            Setup {
                parts: std::iter::once(server).chain(hooks).collect(),
                rules: Some(AGENTS.into()),
                limits: &[
                    "its hook is told no line range, so long files can be read whole; searches get no advice",
                ],
                successor: Some((
                    "Devin Desktop 3.9.19 replaced Cascade, which this is for",
                    "devin",
                )),
                next: "trust the workspace, and refresh Windsurf's list of MCP servers",
                ..Setup::default()
            }
        }
        "cline" => {
            let home = variable("CLINE_DIR")
                .map_or_else(|| project.home().map(|home| home.join(".cline")), Ok)?;
            let data = variable("CLINE_DATA_DIR").unwrap_or(home.join("data"));
            // `.clinerules` may be a file of rules.
            let folders = [".clinerules", ".cline"].into_iter().enumerate();
            let folders = folders
                .filter(|&(index, folder)| index > 0 || !project.root.join(folder).is_file());
            let hook = |role, name: &str, (text, earlier)| {
                let files =
                    folders.clone().map(|(_, folder)| Path::new(folder).join("hooks").join(name));
                Part { role, files: files.collect(), content: Content::Script { text, earlier } }
            };
            let settings = data.join("settings/cline_mcp_settings.json");
            let mut parts = vec![
                server_for_user(settings, project, Some(TOOL_SECONDS))?,
                hook(Role::Hook, "PreToolUse", cline_for_sh(&command)),
                hook(Role::EditHook, "PostToolUse", cline_for_sh(&after)),
            ];
            if cfg!(windows) {
                parts.push(hook(Role::Hook, "PreToolUse.ps1", cline_for_powershell(&command)));
                parts.push(hook(Role::EditHook, "PostToolUse.ps1", cline_for_powershell(&after)));
            }
            Setup {
                parts,
                rules: Some(AGENTS.into()),
                limits: &[
                    "in the editor, long files can be read whole",
                    "a scope's denial ends the task instead of only the call",
                ],
                next: "enable hooks in Cline's settings; an older extension needs the server copied into its own MCP settings",
                ..Setup::default()
            }
        }
        "opencode" => {
            let local = json!({ "type": "local", "command": ([PROGRAM].iter().chain(&SERVE).collect::<Vec<_>>()) });
            // Where this is missing, opencode writes it into the file.
            let schema = Some(("$schema", json!("https://opencode.ai/config.json")));
            Setup {
                parts: vec![
                    server(&["opencode.json", "opencode.jsonc"], "mcp", local, schema),
                    Part {
                        role: Role::Hook,
                        files: vec![".opencode/plugins/codegraph.js".into()],
                        content: Content::Script {
                            text: include_str!("opencode.js").to_owned(),
                            earlier: Some(FIRST_OPENCODE_PLUGIN),
                        },
                    },
                ],
                rules: rules(&[AGENTS, CLAUDE], AGENTS),
                limits: &["files mentioned with @ may pass no hook"],
                next: "restart opencode; it asks for no approval",
                ..Setup::default()
            }
        }
        "claude-desktop" => {
            let (named, usual) = match std::env::consts::OS {
                "macos" => (None, "Library/Application Support"),
                "windows" => (variable("APPDATA"), "AppData/Roaming"),
                _ => (variable("XDG_CONFIG_HOME"), ".config"),
            };
            let settings = named.map_or_else(|| project.home().map(|home| home.join(usual)), Ok)?;
            Setup {
                parts: vec![server_for_user(
                    settings.join("Claude/claude_desktop_config.json"),
                    project,
                    None,
                )?],
                limits: &[
                    NO_HOOK,
                    "it reads no rules file, so it has only the server's own instructions",
                ],
                next: "quit Claude Desktop and start it again",
                ..Setup::default()
            }
        }
        "pk-agent" => Setup {
            parts: vec![hook(
                Role::Hook,
                ".pk-agent/hooks.json",
                "tool:start",
                handler.clone(),
                None,
            )],
            rules: Some(AGENTS.into()),
            limits: &[
                "no MCP settings are known for it, so the rules have it run commands",
                "it may not heed a denial",
            ],
            next: "restart pk-agent, and check that it is refused a whole file of over 300 lines",
            ..Setup::default()
        },
        "droid" => {
            let (value, companion) = (json!(root_of(project)?), Some(("denied", json!([]))));
            let entry = Entry {
                path: vec!["trusted"],
                identity: Identity::Value,
                value,
                earlier: None,
                companion,
            };
            let files = vec![project.home()?.join(".puzldai/trusted-dirs.json")];
            Setup {
                parts: vec![Part { role: Role::Trust, files, content: Content::Json(entry) }],
                rules: Some(AGENTS.into()),
                limits: &[NO_HOOK, "it has no MCP settings, so the rules have it run commands"],
                next: "restart PuzlD, which no longer asks whether to trust this folder (this is not Factory's droid)",
                ..Setup::default()
            }
        }
        _ => {
            return Err(Error::new(format!("there is no client `{client}`"))
                .hint(format!("the clients are: {}", CLIENTS.join(", "))));
        }
    })
}

fn server(
    files: &[&str],
    list: &'static str,
    value: Value,
    companion: Option<(&'static str, Value)>,
) -> Part {
    let entry = Entry {
        path: vec![list],
        identity: Identity::Key(SERVER.to_owned()),
        value,
        earlier: None,
        companion,
    };
    Part {
        role: Role::Server,
        files: files.iter().map(PathBuf::from).collect(),
        content: Content::Json(entry),
    }
}

/// Such a client starts its servers anywhere and with a short `PATH`. Each project has an entry of its own,
/// whose name is short because clients put it before each tool's.
fn server_for_user(file: PathBuf, project: &Project, timeout: Option<u32>) -> Result<Part> {
    let (root, folder) =
        (root_of(project)?, project.root.file_name().unwrap_or_default().to_string_lossy());
    let folder: String = folder.chars().filter(char::is_ascii_alphanumeric).take(12).collect();
    let identity =
        Identity::Key(format!("{folder}-{:04x}-{SERVER}", xxh3_64(root.as_bytes()) as u16));

    let mut value = json!({ "command": project.program.to_string_lossy(), "args": serving(root) });
    let earlier = Some(Box::new(value.clone()));
    if let Some(seconds) = timeout {
        value["timeout"] = seconds.into();
    }

    let entry = Entry { path: vec!["mcpServers"], identity, value, earlier, companion: None };
    Ok(Part { role: Role::Server, files: vec![file], content: Content::Json(entry) })
}

const CLINE_COMMENT: &str = "# `git codegraph wire cline --unwire` removes this file.";

/// The script, and the digest of an earlier one.
fn cline_for_sh(command: &str) -> (String, Option<u64>) {
    let script = |check: &str| format!("#!/bin/sh\n{CLINE_COMMENT}\n{check}exec {command}\n");
    let check = format!("command -v {PROGRAM} >/dev/null || exit 0\n");
    (script(&check), Some(xxh3_64(script("").as_bytes())))
}

/// On Windows Cline runs no other kind.
fn cline_for_powershell(command: &str) -> (String, Option<u64>) {
    let check = format!("Get-Command {PROGRAM} -ErrorAction SilentlyContinue");
    (format!("{CLINE_COMMENT}\nif ({check}) {{ {command} }}\n"), None)
}

fn serving(root: &str) -> Vec<&str> {
    SERVE.into_iter().chain(["--root", root]).collect()
}

fn root_of(project: &Project) -> Result<&str> {
    project.root.to_str().ok_or_else(|| {
        Error::new(format!(
            "the path {} is not UTF-8, so no settings can name it",
            project.root.display()
        ))
        .hint("rename the directory")
    })
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute())
}

/// The Markdown files in the root that the project has Gemini read in place of its own. Settings that
/// cannot be read are reported when the server is added to them.
fn gemini_context(project: &Project) -> Vec<String> {
    let settings =
        Files::new(project).open(Path::new(GEMINI_SETTINGS)).and_then(|draft| json::read(draft));
    let settings = settings.unwrap_or_default();
    let named = &settings["context"]["fileName"];
    let names = named
        .as_array()
        .map_or(std::slice::from_ref(named), Vec::as_slice)
        .iter()
        .filter_map(Value::as_str);
    names
        .filter(|name| name.ends_with(".md") && !name.contains(['/', '\\']))
        .map(str::to_owned)
        .collect()
}
