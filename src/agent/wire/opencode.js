// Asks `git-codegraph guard opencode` about each tool call. `git codegraph wire opencode --unwire` removes this file.
import { execFile } from "node:child_process";

const DENIED = 2;

// A guard that cannot start has no objection.
const ask = (payload) =>
  new Promise((resolve) => {
    const guard = execFile("git-codegraph", ["guard", "opencode"], (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
    guard.stdin.on("error", () => {});
    guard.stdin.end(JSON.stringify(payload));
  });

export const CodegraphGuard = async ({ directory }) => {
  const advice = new Map();
  return {
    "tool.execute.before": async ({ tool, callID }, { args }) => {
      const { status, stdout, stderr } = await ask({ tool, args, cwd: directory });
      if (status === DENIED) throw new Error(stderr.trim());
      if (status === 0 && stdout) advice.set(callID, stdout.trim());
    },
    "tool.execute.after": async ({ callID }, result) => {
      if (advice.has(callID) && typeof result?.output === "string") result.output += `\n\n${advice.get(callID)}`;
      advice.delete(callID);
    },
  };
};
