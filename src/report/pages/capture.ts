import type { CaptureResult } from "../../capture-format/capture";
import { openCapture } from "../../capture-format/reader";
import { counted } from "../../core/counted";
import type { Job } from "../../core/progress";
import { inspectState } from "../../state/inspect-state";
import type { Headline, Page } from "../page";
import { limitationsSection } from "../sections/caveats";
import { capturedChangesSection, groupChanged } from "../sections/changed-files";
import { captureTimelineSection } from "../sections/timeline";
import { duration, tally } from "../widgets";

/** What a capture contributes to its own page and to that of a build. */
export async function studyCapture(folder: string, job: Job, checked: ReadonlySet<string> = new Set()) {
  const capture = openCapture(folder);
  const state = await inspectState({ capture: folder, full: true, resolved: true }, job);
  const groups = groupChanged(state.normalized_result.paths);
  return {
    capture,
    groups,
    timeline: captureTimelineSection(capture.result),
    changes: capturedChangesSection(groups, checked),
    limitations: [...capture.limitations, ...state.limitations],
  };
}

function headlineOf({ application, session, state }: CaptureResult, documents: number, settings: number): Headline {
  const changed = `${counted(documents, "document")} and ${counted(settings, "file")} of its own state changed.`;
  const amiss = (verdict: string, cause: string): Headline => ({
    tone: "warn",
    verdict,
    explanation: `${cause} ${changed}`,
  });
  if (session.windows.length === 0)
    return { ...amiss("No window was seen", "This capture cannot be exported."), tone: "bad" };
  if (session.end_reason === "cancelled") return amiss("Interrupted", "The checkpoints until then were kept.");
  if (
    state.omissions.some(({ reason }) => reason !== "secret") ||
    state.checkpoints.some(({ unlisted }) => unlisted.length > 0)
  )
    return amiss("Captured, with gaps", "Some files could not be listed or retained: see the limitations.");
  if (documents + settings === 0)
    return {
      tone: "warn",
      verdict: "Nothing was saved",
      explanation: `No document or setting of ${application.name} changed.`,
    };
  return { tone: "good", verdict: "Captured", explanation: `While ${application.name} ran, ${changed}` };
}

export async function capturePage(folder: string, job: Job): Promise<Page> {
  const { capture, groups, timeline, changes, limitations } = await studyCapture(folder, job);
  const { application, session, state } = capture.result;
  return {
    kind: "capture",
    subject: application.name,
    ...headlineOf(capture.result, groups.document?.length ?? 0, groups.application_state?.length ?? 0),
    figures: [
      tally(Object.values(groups).flat().length, "changed file"),
      tally(state.checkpoints.length, "checkpoint"),
      tally(session.windows.length, "window"),
      [duration(session.duration_ms), "in use"],
    ],
    sections: [timeline, changes, limitationsSection(limitations)],
    evidenceId: capture.evidenceId,
  };
}
