import { counted } from "../../core/counted";
import { ReaError, refusal } from "../../core/errors";
import type { Job } from "../../core/progress";
import { readActionLog } from "../../driver/log/action-log";
import type { AuthoringSession } from "./authoring-session";
import { shortList } from "./brief";
import { actionsIn } from "./snapshot";

/** Takes back the last actions, with all that they wrote. When the rest cannot be played, nothing changes. */
export async function undoActions(session: AuthoringSession, { count }: { count: number }, job: Job) {
  const { log } = session.recording;
  const logged = actionsIn(log);
  if (count > logged) {
    const remedy = logged > 0 ? `Undo at most ${logged}.` : "Act first.";
    throw refusal("too_few_actions", `The log holds ${counted(logged, "action")}.`, remedy);
  }
  const undone = readActionLog(log).slice(-count);
  try {
    await session.undo(count, job);
  } catch (error) {
    if (job.signal.aborted || !(error instanceof ReaError)) throw error;
    const message = `Nothing was undone, because the other actions could not be played again. ${error.message}`;
    throw refusal("undo_failed", message, "Undo that line too, or call resetDesktop.");
  }
  return { undone: shortList(undone.map(({ operation, input }) => ({ operation, input }))), actions: logged - count };
}
