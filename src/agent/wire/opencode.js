// Asks git-codegraph about each tool call, and what each edit broke. `git codegraph wire opencode --unwire` removes this file.
import { execFile } from "node:child_process";

const DENIED = 2;
const WRITERS = ["edit", "write", "multiedit", "patch", "apply_patch", "bash", "shell"];

// A program that cannot start has nothing to say.
const ask = (command, payload) =>
  new Promise((resolve) => {
    const hook = execFile("git-codegraph", [command, "opencode"], (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout: stdout?.trim(), stderr: stderr?.trim() }),
    );
    hook.stdin?.on("error", () => {});
    hook.stdin?.end(JSON.stringify(payload));
  });

const hooksIn = (cwd) => {
  const advice = new Map();
  return {
    async before(id, call) {
      const { status, stdout, stderr } = await ask("guard", { ...call, cwd });
      if (status === DENIED) throw new Error(stderr);
      if (status === 0) advice.set(id, stdout);
    },
    // Returns what to append to the tool's result.
    async after(id, call) {
      const news = WRITERS.includes(call.tool) && (await ask("after-edit", { ...call, cwd })).stdout;
      const texts = [advice.get(id), news].filter(Boolean);
      advice.delete(id);
      return texts.map((text) => `\n\n${text}`).join("");
    },
  };
};

export default {
  id: "codegraph",

  // opencode 1
  async server({ directory }) {
    const { before, after } = hooksIn(directory);
    return {
      "tool.execute.before": ({ tool, sessionID, callID }, { args }) => before(callID, { tool, args, sessionID }),
      "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
        const text = await after(callID, { tool, args, sessionID });
        if (typeof result?.output === "string") result.output += text;
      },
    };
  },

  // opencode 2
  async setup(context) {
    const { before, after } = hooksIn(context.location.directory);
    const callOf = ({ tool, input, sessionID }) => ({ tool, args: input, sessionID });
    await context.tool.hook("execute.before", (event) => before(event.id, callOf(event)));
    await context.tool.hook("execute.after", async (event) => {
      const text = await after(event.id, callOf(event));
      if (!text || !event.result) return;
      const { content = [] } = event.result;
      const longer = typeof content === "string" ? content + text : [...content, { type: "text", text }];
      event.result = { ...event.result, content: longer };
    });
  },
};
