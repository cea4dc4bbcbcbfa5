import type { Application } from "../capture-format/application";
import type { CapturedWindow } from "../capture-format/session";
import { BASELINE, type Change, type Checkpoint, OWN_CHECKPOINTS } from "../capture-format/state";
import { collecting } from "../core/collecting";
import { counted } from "../core/counted";
import type { ProgressUpdate } from "../core/progress";
import { isWithin } from "../host/file-tree";
import type { ExitFacts } from "../host/owned-process";
import type { Closing } from "./close-request";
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

function shortPath(path: string, home: string): string {
  return isWithin(path, home) && home !== "/" ? `~${path.slice(home.length)}` : path;
}

export function plannedUpdate({ name, executable }: Application, notes: readonly string[]): ProgressUpdate {
  const lines = [`Found ${name} (${executable.path}).`, ...notes.map((sentence) => `note: ${sentence}`)];
  return { phase: "inventory", message: lines.map(oneLine).join("\n"), event: { kind: "inventory", name } };
}

export function howItEnded({ code, signal }: ExitFacts): string {
  return signal ? `was ended by ${signal}` : `exited with status ${code}`;
}

export function deathUpdate(name: string, exit: ExitFacts, stderr: string): ProgressUpdate {
  const said = stderr.trim() ? ` It said:\n${stderr.trimEnd()}` : "";
  const message = `${oneLine(name)} ${howItEnded(exit)} before it opened a window.${said}`;
  return { phase: "launch", message, event: { kind: "died_at_launch", ...exit } };
}

/** Only a warning, since nothing tells a slow start from a window that rea cannot see. */
export function noWindowUpdate(name: string, afterMs: number, wayland: boolean): ProgressUpdate {
  const remedy = wayland
    ? "rea cannot see a Wayland window: turn off the setting or option that makes the application use Wayland."
    : "Name its class, which `xprop WM_CLASS` shows, with --window-class.";
  const lines = [
    `warning: ${oneLine(name)} has shown no X11 window in ${afterMs / 1000} s. If it is still starting, wait for "Its window is open".`,
    `If you can see its window already, stop now, because this capture could not be exported. ${remedy}`,
  ];
  return { phase: "session", message: lines.join("\n"), event: { kind: "no_window", after_ms: afterMs } };
}

export const STAYED_BECAUSE: Record<Exclude<Closing, "closed">, string> = {
  open: "a window stayed open when it was asked to close",
  hidden: "it went on without a window",
  unseen: "rea could not see its windows close",
};

export function stillOpenUpdate(name: string, closing: Exclude<Closing, "closed">, waits: boolean): ProgressUpdate {
  const next = waits
    ? "Save or discard your work and quit it, which finishes the capture. Or type `stop` to finish and leave it running."
    : "It is left running.";
  const message = `${oneLine(name)} may have unsaved work: ${STAYED_BECAUSE[closing]}.\n${next}`;
  return { phase: "release", message, event: { kind: waits ? "still_open" : "left_running", because: closing } };
}

export function diskFullUpdate(paths: readonly string[], home: string): ProgressUpdate {
  const shown = paths.slice(0, FILES_SHOWN);
  const lines = [
    `warning: The disk is full, so the capture lacks the content of ${counted(paths.length, "file")}. Free some space before you go on.`,
    ...shown.map((path) => `  ${oneLine(shortPath(path, home))}`),
  ];
  return { phase: "checkpoint", message: lines.join("\n"), event: { kind: "disk_full", files: shown } };
}

export function refusedUpdate({ name, reason }: Extract<Instruction, { kind: "refused" }>): ProgressUpdate {
  const message = `No checkpoint "${name}" was taken: ${REFUSALS[reason]}. Give another name, or \`stop\` to finish.`;
  return { phase: "checkpoint", message, event: { kind: "checkpoint_refused", name, reason } };
}

export function windowUpdate(window: CapturedWindow): ProgressUpdate {
  const title = window.titles.at(-1)?.title ?? null;
  const message = `Its window is open${title ? `: ${oneLine(title)}` : "."}`;
  return { phase: "session", message, event: { kind: "window_open", id: window.id, class: window.class, title } };
}

export const isOfFile = ({ before, after }: Change): boolean => before?.type === "file" || after?.type === "file";

function keptItsBytes({ before, after }: Change): boolean {
  return before?.type === "file" && after?.type === "file" && after.sha256 !== null && before.sha256 === after.sha256;
}

function checkpointEvent({ name, entries, changes }: Checkpoint, changed_files: string[]): ProgressUpdate["event"] {
  return { kind: "checkpoint", name, entries, changes: changes.length, changed_files };
}

export function baselineUpdate(baseline: Checkpoint): ProgressUpdate {
  const gaps =
    baseline.unlisted.length > 0 ? `; ${counted(baseline.unlisted.length, "folder")} not listed in full` : "";
  const message = `Baseline taken: ${baseline.entries.toLocaleString("en")} files and folders${gaps}.`;
  return { phase: BASELINE, message, event: checkpointEvent(baseline, []) };
}

/** The changed files to show, most relevant first, and how many there are in all. */
function mostTelling(changes: readonly Change[], relevance: (path: string) => number) {
  const shown: (Pick<Change, "kind" | "path"> & { rank: number; same: boolean })[] = [];
  let count = 0;
  for (const change of collecting(changes)) {
    if (!isOfFile(change)) continue;
    count++;
    const [rank, same] = [relevance(change.path), keptItsBytes(change)];
    const place = shown.findLastIndex((each) => (each.rank - rank || Number(each.same) - Number(same)) <= 0) + 1;
    if (place >= FILES_SHOWN) continue;
    shown.splice(place, 0, { kind: change.kind, path: change.path, rank, same });
    shown.splice(FILES_SHOWN);
  }
  return { shown, count };
}

/** Describes each checkpoint after the baseline, in turn. */
export function checkpointAnnouncer(home: string) {
  let savedEarlier = false;
  return (checkpoint: Checkpoint, relevance: (path: string) => number): ProgressUpdate => {
    const { name, changes, unconfirmed_changes } = checkpoint;
    const { shown, count } = mostTelling(changes, relevance);
    const saved = shown.some(({ rank }) => rank <= Relevance.state);
    // After a save, it is no news that nothing more changed on the way out.
    const silent = !saved && checkpoint.application_running && !(savedEarlier && OWN_CHECKPOINTS.includes(name));
    savedEarlier ||= saved;
    const lines = [
      `Checkpoint "${name}": ${count === 0 ? "no file" : counted(count, "file")} changed.`,
      ...shown.map(
        ({ kind, path, same }) =>
          `  ${kind.padEnd(8)}  ${oneLine(shortPath(path, home))}${same ? " (same content)" : ""}`,
      ),
      count > shown.length && `  and ${count - shown.length} more`,
      unconfirmed_changes > 0 && `  ${counted(unconfirmed_changes, "further change")} could not be confirmed.`,
      silent && "  Nothing of the application's changed. It may save only when its window is closed.",
    ];
    const event = checkpointEvent(
      checkpoint,
      shown.map(({ path }) => path),
    );
    return { phase: "checkpoint", message: lines.filter(Boolean).join("\n"), event };
  };
}
