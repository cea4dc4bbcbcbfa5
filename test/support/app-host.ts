import { join } from "node:path";
import { until } from "./desktop";
import { OBEYING_MODES, PYTHON, run } from "./rea";
import { scratchFolder } from "./scratch";

const HOST = join(import.meta.dir, "app_host.py");

/** What a bundle's class declares. See app_host.py for what this does and does not show. */
export async function declarationOf(bundle: string) {
  return (await run([PYTHON, HOST, "declare", bundle])).json;
}

const VERIFY = `
import asyncio, json, runpy, sys
url = sys.argv[2]
print(json.dumps(asyncio.run(runpy.run_path(sys.argv[1])["verify"](mcp_url=url + "/mcp", env_url=url))))`;

/** Serves a bundle's class on loopback. `folder` holds what agentenv keeps in `.agentenv`, across restarts. */
export async function hostApplication(bundle: string, env: Record<string, string>, folder = scratchFolder()) {
  const { plan, tasks } = await Bun.file(join(bundle, "rea.json")).json();
  const child = Bun.spawn([...OBEYING_MODES, PYTHON, HOST, "serve", bundle], { env, cwd: folder, stderr: "pipe" });
  const stderr = child.stderr.text();
  const first = await child.stdout.getReader().read();
  if (first.done) throw new Error(`the class did not start:\n${await stderr}`);
  const url = Buffer.from(first.value).toString().trim();
  const control = async (name: string) => (await fetch(`${url}/${name}`)).json();
  const call = async (method: string, params = {}) => {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const answer = await (await fetch(`${url}/svc/${plan.name}/agentenv`, { method: "POST", body })).json();
    if (answer.error) throw new Error(`${method}: ${JSON.stringify(answer.error)}`);
    return answer.result;
  };
  const stop = async () => {
    if (child.exitCode === null && !child.killed) await control("stop");
    child.kill("SIGKILL");
    await child.exited;
    return stderr;
  };
  const ready = () => until("the main window", () => control("ready"), 180_000);
  return {
    url,
    folder,
    call,
    stop,
    isReady: () => control("ready"),
    async launch() {
      await control("launch");
      await ready();
    },
    /** Fails unless the reset brings the main window back by itself. */
    async reset() {
      await call("data/reset");
      await ready();
    },
    /** Runs a task's verifier as it was exported, with agentenv's own client. */
    async passes(task = 0) {
      const { json } = await run([PYTHON, "-c", VERIFY, join(bundle, tasks[task].verifier), url]);
      return json.length > 0 && json.every(({ result }) => result === true);
    },
    [Symbol.asyncDispose]: async () => void (await stop()),
  };
}
