import { realpathSync } from "node:fs";
import { counted } from "../../core/counted";
import { messageOf } from "../../core/errors";
import type { Job } from "../../core/progress";
import { isWithin } from "../../host/file-tree";
import { join } from "../../host/path";
import type { PathState } from "../../state/inspect-state";
import type { PathVersion } from "../../state/versions";
import { diffPaths, type FileDiff, isHidden, type PathsDiff } from "../../views/diff/paths";
import type { PrintedDiff } from "../../views/printed";
import { summarizeChanges } from "../../views/wording/changes";
import { type Content, type Html, html } from "../html";
import type { Section } from "../page";
import { fold, portioned, remark } from "../widgets";
import { Diffs } from "./diffs";

const OPEN_DOCUMENTS = 8;
const FILES_AT_ONCE = 30;

const hasDetail = (diff: PrintedDiff | undefined): diff is PrintedDiff =>
  Boolean(diff && (diff.change_count > 0 || diff.error || diff.comments || diff.notes));

function fileEntry(path: string, summary: string, body: Content[], open: boolean): Html {
  const title = html`<code>${path}</code> <small>${summary}</small>`;
  return html`<li>${body.length > 0 ? fold(title, body, open) : html`<p>${title}</p>`}</li>`;
}

const fileList = (entries: readonly Html[]): Html =>
  portioned(entries, FILES_AT_ONCE, (portion) => html`<ul class="files">${portion}</ul>`);

const foldedGroup = (title: string, entries: readonly Html[]): Content =>
  entries.length > 0 &&
  html`<div class="group">${fold(html`${title} <small>${counted(entries.length, "file")}</small>`, fileList(entries))}</div>`;

const changesOf = ({ versions }: PathState): PathVersion[] => versions.filter(({ kind }) => kind !== "baseline");

const GROUPS = {
  application_state: "The application's own state",
  transient: "Caches, locks and backups",
  shared_desktop: "Shared with the desktop",
  unrelated: "Unrelated",
} as const;

/** The paths that changed, by what they are to the application. */
export function groupChanged(paths: readonly PathState[]) {
  return Object.groupBy(
    paths.filter((path) => changesOf(path).length > 0),
    ({ role, transient }) => (transient && (role === "document" || role === "application_state") ? "transient" : role),
  );
}

/** Documents, and the files that `checked` names by their home paths, are open. */
export function capturedChangesSection(groups: ReturnType<typeof groupChanged>, checked: ReadonlySet<string>): Section {
  const diffs = new Diffs();
  const entryOf = (state: PathState, open: boolean): Html => {
    const versions = changesOf(state);
    const describe = ({ kind, checkpoint, diff }: PathVersion): string =>
      `${kind.replace("_", " ")} at ${checkpoint}${diff ? `: ${summarizeChanges(diff)}` : ""}`;
    const body = versions.flatMap((version) =>
      hasDetail(version.diff)
        ? [versions.length > 1 && html`<h3>${describe(version)}</h3>`, diffs.draw(version.diff)]
        : [],
    );
    const summary =
      versions.length > 2 ? `changed at ${versions.length} checkpoints` : versions.map(describe).join(" · ");
    return fileEntry(state.home_path ?? state.path, summary, body, open);
  };
  const isChecked = ({ home_path }: PathState): boolean => home_path !== null && checked.has(home_path);
  const names = Object.keys(GROUPS) as (keyof typeof GROUPS)[];
  const featured = [...(groups.document ?? []), ...names.flatMap((name) => groups[name]?.filter(isChecked) ?? [])];
  const body = [
    featured.length > 0
      ? fileList(featured.map((state, at) => entryOf(state, at < OPEN_DOCUMENTS)))
      : remark("No document changed."),
    names.map((name) =>
      foldedGroup(
        GROUPS[name],
        (groups[name] ?? []).flatMap((state) => (isChecked(state) ? [] : entryOf(state, false))),
      ),
    ),
  ];
  return { id: "changes", title: "Changes", body };
}

/** What differs between two homes that were kept below `folder`, or a sentence on why that is unknown. */
export function keptChanges(
  folder: string,
  homes: readonly [string, string],
  job: Pick<Job, "progress">,
  isWanted?: (path: string) => boolean,
): PathsDiff | string {
  try {
    const [before = "", after = ""] = homes.map((home) => realpathSync(join(folder, home)));
    if (![before, after].every((home) => isWithin(home, realpathSync(folder))))
      throw new Error(`one lies outside ${folder}`);
    return diffPaths(before, after, { full: true, resolved: true, isWanted }, job);
  } catch (error) {
    return `The changes are unknown, because the kept homes cannot be compared: ${messageOf(error)}`;
  }
}

const diffEntry = (file: FileDiff, diffs: Diffs, open: boolean): Html =>
  fileEntry(file.path, `${file.status}: ${summarizeChanges(file)}`, hasDetail(file) ? [diffs.draw(file)] : [], open);

export const changedFileList = (files: readonly FileDiff[], diffs: Diffs): Content =>
  files.length > 0 && fileList(files.map((file, at) => diffEntry(file, diffs, at < OPEN_DOCUMENTS)));

export function homeChanges(
  folder: string,
  homes: readonly [string, string],
  diffs: Diffs,
  job: Pick<Job, "progress">,
): Content {
  const changes = keptChanges(folder, homes, job);
  if (typeof changes === "string") return remark(changes);
  const { hidden = [], visible = [] } = Object.groupBy(changes.files, ({ path }) =>
    isHidden(path) ? "hidden" : "visible",
  );
  return [
    changedFileList(visible, diffs) || remark("No visible file differs from the seed."),
    foldedGroup(
      "Hidden files and folders",
      hidden.map((file) => diffEntry(file, diffs, false)),
    ),
    changes.limitations.map(remark),
  ];
}
