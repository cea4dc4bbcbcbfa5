import { gradeViews } from "../checks/grade";
import type { Check } from "../checks/task/check-schema";
import type { ViewSource } from "../checks/view-source";
import type { Verdict } from "../core/exit-status";
import { isWithin } from "../host/file-tree";
import { mailboxPathOf } from "../views/formats/mail/maildir";
import type { FileView } from "../views/view";
import type { AuditedFile, Homes } from "./scope";

export function homeWith(home: ViewSource, path: string, file: FileView): ViewSource {
  // A Maildir that is gone takes its messages along.
  const isReplaced = (other: string) => other === path || (file.state === "absent" && mailboxPathOf(other) === path);
  return {
    view: (wanted) => (isReplaced(wanted) ? file : home.view(wanted)),
    list(folder) {
      const listing = home.list(folder);
      const own = file.state === "file" && path !== folder && isWithin(path, folder) ? [path] : [];
      return { ...listing, paths: [...listing.paths.filter((other) => !isReplaced(other)), ...own].sort() };
    },
  };
}

/** The home in which a folder seems to hold one file at most. */
function listingOnly(home: ViewSource, path: string): ViewSource {
  const isListed = (folder: string) => path !== folder && isWithin(path, folder) && home.view(path).state !== "absent";
  return { view: (wanted) => home.view(wanted), list: (folder) => ({ paths: isListed(folder) ? [path] : [] }) };
}

/**
 * The task's verdict on the solution with one file replaced. The solution passes, so only the checks that read this
 * file are graded, and a folder's guard is spared the folder's other files.
 */
export function verdictWith({ path, readers }: AuditedFile, file: FileView, { seed, end }: Homes): Verdict {
  const home = homeWith(end, path, file);
  let verdict: Verdict = "pass";
  for (const check of readers) {
    const sources =
      check.kind === "unchanged" && check.from === undefined
        ? { home: listingOnly(home, path), seed: listingOnly(seed, path) }
        : { home, seed };
    const own = gradeViews({ name: "audit", checks: [check] }, sources).verdict;
    if (own === "fail") return own;
    if (own === "undecided") verdict = own;
  }
  return verdict;
}

/** Whether the readers of formats take two versions of a file for the same content, however they are spelled. */
export function haveSameContent(path: string, one: FileView, other: FileView): boolean {
  const holding = (file: FileView): ViewSource => ({ view: () => file, list: () => ({ paths: [] }) });
  const checks: Check[] = [{ kind: "unchanged", file: path, resolved: true }];
  return gradeViews({ name: "audit", checks }, { home: holding(one), seed: holding(other) }).verdict === "pass";
}
