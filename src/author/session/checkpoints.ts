import { existsSync } from "node:fs";
import { refusal } from "../../core/errors";
import type { Job } from "../../core/progress";
import { nameSchema, namesIn } from "./authoring-folder";
import type { AuthoringSession } from "./authoring-session";
import { actionsIn, Snapshot } from "./snapshot";
import type { Workspace } from "./workspace";

/** The starting home, the home when the window was ready, and the live home. */
export const [START, OPENED, NOW] = ["start", "opened", "now"] as const;

export const checkpointsOf = (workspace: Workspace): string[] =>
  namesIn(workspace.path("checkpoints")).filter((name) => nameSchema.safeParse(name).success);

export const checkpointAt = (workspace: Workspace, name: string) => new Snapshot(workspace.path("checkpoints", name));

/** How a saved solution ended when it was recorded. */
export const endingOf = (workspace: Workspace, solution: string) => new Snapshot(workspace.path("endings", solution));

/** A checkpoint, or the end of a saved solution. */
export function snapshotNamed(workspace: Workspace, name: string): Snapshot {
  const checkpoints = checkpointsOf(workspace);
  const endings = workspace.solutions.filter((each) => existsSync(endingOf(workspace, each).folder));
  if (checkpoints.includes(name)) return checkpointAt(workspace, name);
  if (endings.includes(name)) return endingOf(workspace, name);
  const known = [...checkpoints, ...endings];
  const remedy = known.length > 0 ? `Name one of: ${known.join(", ")}.` : "Mark one with markCheckpoint.";
  throw refusal("checkpoint_not_found", `There is no checkpoint "${name}".`, remedy);
}

/** The folder that holds the home at a moment. */
export async function homeAt(session: AuthoringSession, moment: string, { signal }: Job): Promise<string> {
  const { workspace, openRecording } = session;
  if (moment === START) return workspace.path("home");
  if (moment !== NOW) return snapshotNamed(workspace, moment).lastHome;
  if (openRecording) return (await openRecording.settledHome(signal)).home;
  const known = [START, ...checkpointsOf(workspace), ...workspace.solutions].join(", ");
  throw refusal("no_desktop", `No desktop is open, so there is no "${NOW}".`, `Name one of: ${known}.`);
}

export async function markCheckpoint(session: AuthoringSession, input: { name: string; quit?: boolean }, job: Job) {
  const { name, quit = false } = input;
  if (name === START || name === OPENED || name === NOW) {
    throw refusal("checkpoint_name_reserved", `"${name}" already names a moment.`, "Choose another name.");
  }
  const checkpoint = checkpointAt(session.workspace, name);
  const taken = await session.recording.snapshot(checkpoint.folder, quit, job.signal);
  if (quit) await session.closeDesktop();
  return { checkpoint: name, actions: actionsIn(checkpoint.log), ...taken, desktopOpen: !quit };
}
