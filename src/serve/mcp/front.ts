import { ExitStatus } from "../../core/exit-status";
import { selfCommand } from "../../host/programs";

// MCP clients kill their server a few seconds after they disconnect, which may be before it has graded. So the process
// that they start is only a front. The one behind it hears of the front's death as a "disconnect" event.

const BEHIND_FRONT = "REA_BEHIND_FRONT";

export const isBehindFront = (): boolean => process.env[BEHIND_FRONT] !== undefined;

/** Runs this same command line in a process that outlives this one, and ends as that does. */
export async function actAsFront(signal: AbortSignal): Promise<ExitStatus> {
  const behind = Bun.spawn([...selfCommand(), ...process.argv.slice(2)], {
    env: { ...process.env, [BEHIND_FRONT]: "1" },
    stdio: ["inherit", "inherit", "inherit"],
    detached: true,
    ipc() {},
  });
  signal.addEventListener("abort", () => behind.kill("SIGTERM"));
  const status = await behind.exited;
  return Object.values(ExitStatus).find((known) => known === status) ?? ExitStatus.failed;
}
