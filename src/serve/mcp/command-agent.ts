import { existsSync, readFileSync } from "node:fs";
import { refusal } from "../../core/errors";
import type { ToolSet } from "../../core/tool-set";
import { within } from "../../core/within";
import { givenEnding } from "../../driver/ending-file";
import { DriverError } from "../../driver/errors";
import type { CallListener } from "../../driver/listener";
import { EnvironmentDriver } from "../../episode/agent";
import type { Agent, Stop } from "../../evaluate/agents";
import { type ExitFacts, OwnedProcess } from "../../host/owned-process";
import { dirname, join } from "../../host/path";
import { createPrivateFile } from "../../host/private-files";
import { agentService } from "../screen-tools";
import { serveMcpOnHttp } from "./http";

const AGENT_LOG = "agent.log";
/** An agent that has finished, or has used up its steps, gets this long to write its own logs and exit. */
const LAST_WORDS_MS = 10_000;
const TERMINATE_MS = 2000;
const QUOTED_CHARACTERS = 300;

export interface AgentLimits {
  tools: ToolSet;
  maxSteps: number;
  timeoutSeconds: number;
}

/** A mistyped program would otherwise fail every episode. Only a first word that the shell takes as it stands is looked up. */
function requireProgram(command: string): void {
  const [, program] = /^\s*([\w./+-]*)(?:\s|$)/.exec(command) ?? [];
  if (program === undefined) return;
  if (
    program &&
    Bun.spawnSync(["/bin/sh", "-c", 'test -x "$(command -v "$0")" || type "$0" | grep -q shell', program]).success
  )
    return;
  throw refusal(
    "command_not_found",
    `The agent "${program}" was not found, or is not executable.`,
    "Give nop, oracle, or a command line such as 'python agent.py'.",
  );
}

/** Counts every call but `finish`, which an agent may still make after its last step. */
function stepLimit(maxSteps: number, endingFile: string, onOver: (stop: Stop) => void): CallListener {
  let steps = 0;
  return {
    before({ operation }) {
      if (operation === "finish" || ++steps <= maxSteps) return;
      onOver({ stopped_by: "max_steps" });
      throw new DriverError("episode_over", `The episode has had its ${maxSteps} steps.`);
    },
    after() {
      if (givenEnding(endingFile)) onOver({ stopped_by: "finish" });
    },
  };
}

function stopOf({ code, signal }: ExitFacts, log: string): Stop {
  if (code === 0) return { stopped_by: "exit" };
  const said = existsSync(log) ? readFileSync(log).subarray(-4096).toString().trim().split("\n").at(-1) : "";
  const how = signal ? `was ended by ${signal}` : `exited with status ${code}`;
  return { stopped_by: "crash", agent_error: `The agent ${how}${said ? `: ${said.slice(-QUOTED_CHARACTERS)}` : "."}` };
}

/** A command line that the shell runs on the host once for each episode. It reaches the desktop over MCP alone. */
export function commandAgent(command: string, { tools, maxSteps, timeoutSeconds }: AgentLimits): Agent {
  requireProgram(command);
  return async ({ environment, planned, folder }, { signal }) => {
    const { desktop } = environment;
    const { promise: over, resolve } = Promise.withResolvers<Stop>();
    using driving = new EnvironmentDriver(environment, {
      listeners: [stepLimit(maxSteps, desktop.endingFile, resolve)],
    });
    const { driver } = driving;
    await using access = new AsyncDisposableStack();
    const service = agentService(tools, () => driver, environment.screen);
    const { url, token } = access.use(serveMcpOnHttp(service, { port: 0 }));
    // The token goes with the desktop's own folder, and is never in the kept episode.
    const config = join(dirname(desktop.endingFile), "mcp.json");
    const server = { type: "http", url, headers: { Authorization: `Bearer ${token}` } };
    createPrivateFile(config, JSON.stringify({ mcpServers: { desktop: server } }));
    const given = {
      REA_PROMPT: planned.task.prompt,
      REA_MCP_URL: url,
      REA_MCP_TOKEN: token ?? "",
      REA_MCP_CONFIG: config,
    };
    const log = join(folder, AGENT_LOG);
    const child = new OwnedProcess(["/bin/sh", "-c", 'exec /bin/sh -c "$0" >"$1" 2>&1', command, log], {
      env: { ...process.env, ...desktop.mark, ...given },
    });
    try {
      const exited = child.exited.then((exit) => stopOf(exit, log));
      const lost = desktop.ended.then((): Stop => ({ stopped_by: "exit" }));
      const stop = await within(timeoutSeconds * 1000, Promise.race([over, exited, lost]), signal);
      if (stop?.stopped_by === "finish" || stop?.stopped_by === "max_steps")
        await within(LAST_WORDS_MS, exited, signal);
      return stop ?? { stopped_by: "timeout" };
    } finally {
      await access.disposeAsync();
      await child.release(TERMINATE_MS);
      await driver.releaseHeld();
    }
  };
}
