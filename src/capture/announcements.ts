import type { ProgressUpdate } from "../core/progress";
import { isWithin } from "../host/file-tree";
import type { CapturedWindow } from "../record/session";
import { BASELINE, type Change, type Checkpoint, OWN_CHECKPOINTS } from "../record/state";
import { type Instruction, MAX_NAME_LENGTH } from "./instructions";
import { Relevance } from "./relevance";

const FILES_SHOWN = 10;

const REFUSALS = {
  reserved: "the capture uses that name itself",
  repeated: "that name is taken",
  too_long: `a name has at most ${MAX_NAME_LENGTH} characters`,
} as const;

/** A message may have several lines, so a name inside one must not. */
const oneLine = (text: string): string => text.replaceAll("\n", "\\n");

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function shortPath(path: string, home: string): string {
  return isWithin(path, home) && home !== "/" ? `~${path.slice(home.length)}` : path;
}

export function refusedUpdate({ name, reason }: Extract<Instruction, { kind: "refused" }>): ProgressUpdate {
  const message = `No checkpoint "${name}" was taken: ${REFUSALS[reason]}. Give another name.`;
  return { phase: "checkpoint", message, event: { kind: "checkpoint_refused", name, reason } };
}

export function windowUpdate(window: CapturedWindow): ProgressUpdate {
  const title = window.titles.at(-1)?.title ?? null;
  const message = `Its window is open${title ? `: ${oneLine(title)}` : "."}`;
  return { phase: "session", message, event: { kind: "window_open", id: window.id, class: window.class, title } };
}

function keptItsBytes({ before, after }: Change): boolean {
  return before?.type === "file" && after?.type === "file" && after.sha256 !== null && before.sha256 === after.sha256;
}

export function checkpointUpdate(
  checkpoint: Checkpoint,
  home: string,
  relevance: (path: string) => number,
): ProgressUpdate {
  const { name, entries, changes, unconfirmed_changes: unconfirmed } = checkpoint;
  const files = changes
    .filter(({ before, after }) => before?.type === "file" || after?.type === "file")
    .map((change) => ({ change, rank: relevance(change.path), same: keptItsBytes(change) }))
    .sort((left, right) => left.rank - right.rank || Number(left.same) - Number(right.same));
  const shown = files.slice(0, FILES_SHOWN);
  const event = {
    kind: "checkpoint",
    name,
    entries,
    changes: changes.length,
    changed_files: shown.map(({ change }) => change.path),
  };
  if (name === BASELINE)
    return { phase: BASELINE, message: `Baseline taken: ${entries.toLocaleString("en")} files and folders.`, event };

  const lines = [
    `Checkpoint "${name}": ${files.length === 0 ? "no file" : counted(files.length, "file")} changed.`,
    ...shown.map(
      ({ change, same }) =>
        `  ${change.kind.padEnd(8)}  ${oneLine(shortPath(change.path, home))}${same ? " (same content)" : ""}`,
    ),
  ];
  if (files.length > shown.length) lines.push(`  and ${files.length - shown.length} more`);
  if (checkpoint.unlisted.length > 0) {
    lines.push(
      `  ${counted(checkpoint.unlisted.length, "folder")} could not be listed in full; ${counted(unconfirmed, "change")} unconfirmed.`,
    );
  }
  const asked = !OWN_CHECKPOINTS.includes(name);
  if (asked && checkpoint.application_running && !files.some(({ rank }) => rank <= Relevance.state)) {
    lines.push("  Nothing of the application's changed. It may save only when its window is closed.");
  }
  return { phase: "checkpoint", message: lines.join("\n"), event };
}
