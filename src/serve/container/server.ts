import { existsSync, writeFileSync } from "node:fs";
import { z } from "zod";
import { CONTAINER } from "../../bundle/container-layout";
import { type Bundle, readBundle } from "../../bundle/manifest";
import { COMPUTER_HOME } from "../../bundle/plan-schema";
import { laySeed } from "../../bundle/shipped-seed";
import { startFromWord } from "../../bundle/variants/start-word";
import { parseTaskText } from "../../checks/task/file";
import { failure } from "../../core/errors";
import { within } from "../../core/within";
import { runScript } from "../../desktop/script";
import { EnvironmentDriver } from "../../episode/agent";
import { bundleSetup } from "../../episode/bundle-setup";
import { Environment } from "../../episode/environment";
import { KeptEpisode } from "../../episode/kept-episode";
import { ServedEpisode } from "../../episode/served-episode";
import type { Setup } from "../../episode/setup";
import { serveMcpOnHttp } from "../mcp/http";
import { agentService } from "../screen-tools";
import { CONTROL_SOCKET, listen, SOLVE_SOCKET } from "./channel";
import { uploadedSolution } from "./solution";

const SEEDED_MARKER = `${CONTAINER.privateFolder}/seeded`;
const READY_TIMEOUT_SECONDS = 180;
const MAX_CONTROL_REQUEST_LENGTH = 64 * 1024 * 1024;

const controlRequestSchema = z.discriminatedUnion("operation", [
  z.object({ operation: z.literal("ready") }),
  z.object({ operation: z.literal("grade"), task: z.string() }),
]);

/** A desktop that is started again, as after a back end restores a snapshot, keeps the work done so far. */
function seedingOnce(bundle: Bundle): Setup {
  return {
    ...bundleSetup(bundle),
    startChanges: { window: bundle.start?.window },
    layHome(home, homeSpelling) {
      if (existsSync(SEEDED_MARKER)) return;
      laySeed(bundle, home, homeSpelling);
      writeFileSync(SEEDED_MARKER, "");
    },
  };
}

/** Runs as the application's user for as long as the desktop lives: the container is its isolation. */
export async function serveContainer(startWord: string | undefined, signal: AbortSignal): Promise<never> {
  // The application's temporary copies of a document must be as private as its home.
  process.umask(0o077);
  const bundle = { ...readBundle(CONTAINER.bundle), start: startWord ? startFromWord(startWord) : undefined };
  await using environment = new Environment(seedingOnce(bundle), {
    isolated: false,
    home: COMPUTER_HOME,
    patient: true,
    readyTimeoutSeconds: READY_TIMEOUT_SECONDS,
  });
  await environment.reset(signal);
  const { desktop } = environment;
  // The folder is not removed with the desktop, so one that is started again adds to the same steps.
  const episode = await ServedEpisode.begin(environment, new KeptEpisode(CONTAINER.episode, "agent"));

  using driving = new EnvironmentDriver(environment);
  await using agentAccess = new AsyncDisposableStack();
  agentAccess.use(
    serveMcpOnHttp(
      agentService(bundle.tools ?? "driver", () => driving.driver, environment.screen),
      { port: CONTAINER.mcpPort, token: null },
    ),
  );
  const solving = await listen(SOLVE_SOCKET, { mode: 0o666, maxRequestLength: 100 }, async () => {
    await runScript(desktop, uploadedSolution(), signal);
    await environment.application.noteInput();
    return { solved: true };
  });
  agentAccess.defer(() => void solving.close());

  const limits = { mode: 0o600, maxRequestLength: MAX_CONTROL_REQUEST_LENGTH };
  const control = await listen(CONTROL_SOCKET, limits, async (message) => {
    const asked = controlRequestSchema.parse(message);
    if (asked.operation === "ready") return { ready: true };
    // The checks are in the container now, and a process that the agent left behind could read them.
    await agentAccess.disposeAsync();
    await driving.driver.releaseHeld();
    return episode.grade({ bundle, task: parseTaskText(asked.task, "the task") }, signal);
  });
  await within(Number.POSITIVE_INFINITY, desktop.ended, signal).finally(() => control.close());
  throw failure("desktop_failed", "The desktop has ended.", "Run the health check to start it again.");
}
