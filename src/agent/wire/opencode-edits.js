// Asks `git-codegraph after-edit opencode` what each edit broke. `git codegraph wire opencode --unwire` removes this file.
import { execFile } from "node:child_process";

const WRITERS = ["edit", "write", "multiedit", "patch", "apply_patch", "bash"];

// A hook that cannot start has nothing to say.
const ask = (payload) =>
  new Promise((resolve) => {
    const hook = execFile("git-codegraph", ["after-edit", "opencode"], (_, stdout) => resolve(stdout?.trim()));
    hook.stdin.on("error", () => {});
    hook.stdin.end(JSON.stringify(payload));
  });

export const CodegraphEdits = async ({ directory }) => ({
  "tool.execute.before": async ({ tool, sessionID }) => {
    if (WRITERS.includes(tool)) await ask({ hook_event_name: "BeforeEdits", sessionID, cwd: directory });
  },
  "tool.execute.after": async ({ tool, sessionID, args }, result) => {
    const news = WRITERS.includes(tool) && (await ask({ tool, args, sessionID, cwd: directory }));
    if (news && typeof result?.output === "string") result.output += `\n\n${news}`;
  },
});
