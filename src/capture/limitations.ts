import { enclosing } from "../capture-format/history";
import type { CapturedSession } from "../capture-format/session";
import type { CapturedState, OmissionReason } from "../capture-format/state";
import { collecting } from "../core/collecting";
import { counted } from "../core/counted";
import { isWithin } from "../host/file-tree";
import { physicalPath } from "../inventory/files";
import { howItEnded, STAYED_BECAUSE } from "./announcements";
import type { Closing } from "./close-request";
import { isHidden } from "./relevance";

const NAMES_SHOWN = 5;

const OMITTED_BECAUSE: Record<OmissionReason, string> = {
  too_large: "larger than --max-file-bytes",
  content_budget: "past --max-content-bytes",
  changed_while_read: "changed while being read",
  unreadable: "unreadable",
  secret: "keys, credentials or histories; --state-path retains one",
  disk_full: "the disk was full",
};

function some(paths: readonly string[]): string {
  const more = paths.length > NAMES_SHOWN ? ` and ${paths.length - NAMES_SHOWN} more` : "";
  return paths.slice(0, NAMES_SHOWN).join(", ") + more;
}

const distinctPaths = (items: readonly { path: string }[]): string[] => [...new Set(items.map(({ path }) => path))];

export interface SessionTroubles {
  windowTroubles: Iterable<string>;
  died: boolean;
  closing: Closing;
  leftRunning: boolean;
  /** Processes of the application that outlived the capture and were not its to end. */
  strangers: readonly number[];
}

export function sessionLimitations(
  session: CapturedSession,
  { windowTroubles, died, closing, leftRunning, strangers }: SessionTroubles,
): string[] {
  const { cleanup, windows, end_reason } = session;
  return [
    ...[...windowTroubles].map(
      (reason) => `The window list could not always be read (${reason}); the windows at those times are unknown.`,
    ),
    died &&
      `The application ${howItEnded(session.exit)} before it opened a window; session.stderr_tail holds its last words.`,
    windows.length === 0 &&
      "No window of the application was seen, so this capture cannot be exported. rea cannot see the windows of an application that runs only on Wayland.",
    end_reason === "cancelled" && "The capture was cancelled: what changed after its last checkpoint is unknown.",
    closing !== "closed" &&
      (leftRunning
        ? `The application was left running with any unsaved work, because ${STAYED_BECAUSE[closing]}. What it saves from now on is not in this capture.`
        : `The application was ended by a signal, because ${STAYED_BECAUSE[closing]}. Any unsaved work is lost.`),
    cleanup.killed.length > 0 &&
      `SIGTERM did not end process ${cleanup.killed.join(", ")}; after SIGKILL, unsaved state may be lost.`,
    !leftRunning &&
      cleanup.remaining.length > 0 &&
      `Process ${cleanup.remaining.join(", ")} could not be ended and is still running.`,
    strangers.length > 0 &&
      `Process ${strangers.join(", ")} belongs to the application but lacks the run token, so it was left running.`,
  ].filter((sentence) => sentence !== false);
}

/** Settings kept as links into a folder of dotfiles are saved there, where the baseline retained nothing. */
function changedBehindLinks(state: CapturedState, changed: Iterable<string>): string[] {
  const contentRoots = new Set(state.content_roots);
  const links = state.baseline.non_files.filter(
    ({ path, type }) => type === "symlink" && enclosing(path, contentRoots),
  );
  const linkTo = new Map(links.map(({ path }) => [physicalPath(path), path]));
  // A link to the home or above it, such as Wine's drive Z, says nothing about any one file.
  for (const target of linkTo.keys()) if (isWithin(state.roots[0] ?? "/", target)) linkTo.delete(target);
  const used = new Set<string>();
  for (const path of linkTo.size > 0 ? changed : []) {
    const link = linkTo.get(enclosing(path, linkTo) ?? "");
    if (link) used.add(link);
  }
  return [...used];
}

export function stateLimitations(state: CapturedState): string[] {
  const unlisted = Map.groupBy(
    state.checkpoints.flatMap((checkpoint) => checkpoint.unlisted),
    ({ reason }) => reason,
  );
  const unreadable = distinctPaths(unlisted.get("unreadable") ?? []);
  const cut = distinctPaths(unlisted.get("max_entries") ?? []);
  const unconfirmed = state.checkpoints.reduce((sum, checkpoint) => sum + checkpoint.unconfirmed_changes, 0);
  const contentRoots = new Set(state.content_roots);
  const changed = new Set<string>();
  const withoutStart: string[] = [];
  for (const { changes } of state.checkpoints) {
    for (const { path, before } of collecting(changes)) {
      // What lies in a content root had its start retained, and is behind no link.
      if (changed.has(path) || enclosing(path, contentRoots)) continue;
      changed.add(path);
      if (before?.type === "file" && !isHidden(path, state.roots[0] ?? "/")) withoutStart.push(path);
    }
  }
  const links = changedBehindLinks(state, changed);
  return [
    ...distinctPaths(unlisted.get("mount_point") ?? []).map(
      (path) => `${path} is a mount point and was not entered. Name it with --state-path to capture it.`,
    ),
    unreadable.length > 0 &&
      `What lies in these paths is unknown, because they could not be read: ${some(unreadable)}.`,
    cut.length > 0 &&
      `Walks stopped at ${state.limits.max_entries} entries, leaving ${counted(cut.length, "folder")} not fully listed: ${some(cut)}. Raise --max-entries, or --exclude large folders.`,
    unconfirmed > 0 &&
      `The creation or deletion of ${counted(unconfirmed, "path")} could not be confirmed, because a walk was incomplete there.`,
    ...[...Map.groupBy(state.omissions, ({ reason }) => reason)].map(
      ([reason, omissions]) => `Not retained (${OMITTED_BECAUSE[reason]}): ${some(distinctPaths(omissions))}.`,
    ),
    withoutStart.length > 0 &&
      `The starting content of ${some(withoutStart)} was not retained. Name such files with --argument or --state-path, or pass --whole-home.`,
    links.length > 0 &&
      `Files changed behind these links, which a capture does not follow: ${some(links)}. Name each link with --state-path to capture what it leads to.`,
  ].filter((sentence) => sentence !== false);
}
