import { guardedNames } from "../checks/guarded-files";
import { type Check, type FileCheck, fileChecksOf, treePathOf } from "../checks/task/check-schema";
import { haveSameBytes, type ViewSource } from "../checks/view-source";
import { SQLITE_COMPANION } from "../core/sqlite-files";
import { isWithin } from "../host/file-tree";
import { DCONF_PATH } from "../state/dconf-database";
import { isDesktopService } from "../state/roles";
import { isHidden, transientKind } from "../state/transient";
import { mailboxOrSelf } from "../views/formats/mail/maildir";
import { READERS } from "../views/formats/table";
import { matchesGlob } from "../views/pointer/match";

// Which files the audit alters, and which checks can notice.

export interface Homes {
  seed: ViewSource;
  /** It solves the task. */
  end: ViewSource;
  /** Runs that did not do the task. They show what the application writes by itself. */
  idles?: readonly ViewSource[] | undefined;
  /** Runs of the same steps. They show times and random ids. */
  replays?: readonly ViewSource[] | undefined;
  /** Other right solutions. */
  solutions?: readonly ViewSource[] | undefined;
}

/** Only both kinds of run tell what the steps caused from what merely happened. */
export const isCalibrated = ({ idles = [], replays = [] }: Homes): boolean => idles.length > 0 && replays.length > 0;

export interface AuditedFile {
  path: string;
  /** Otherwise it is an application's own file, in which only evidence tells a preference from remembered state. */
  isDocument: boolean;
  /** Whether the solution may have changed it. */
  isTouched: boolean;
  /** The task's checks that can read it, those that name it first. */
  readers: Check[];
}

export const namesFile = (check: FileCheck, path: string): boolean =>
  matchesGlob(path, treePathOf(check.file).split("*"));

function reads(check: FileCheck, path: string): boolean {
  if (namesFile(check, path)) return true;
  const folder = treePathOf(check.file);
  return isWithin(path, folder) && (check.kind !== "unchanged" || guardedNames(check, folder, [path]).length > 0);
}

const isNamedBy = (checks: readonly Check[], path: string): boolean =>
  fileChecksOf(checks).some((check) => namesFile(check, path));

function isDocument(path: string, homes: Homes): boolean {
  if (!isHidden(path)) return true;
  const file = homes.end.view(path);
  return file.state === "file" && READERS[file.document.format].isAlwaysDocument === true;
}

/** The files of the seed and of the solution, but for what any run leaves lying about and no check names. */
export function auditedFiles(checks: readonly Check[], homes: Homes): AuditedFile[] {
  const { seed, end } = homes;
  const [inSeed, inEnd] = [new Set(seed.list("").paths), new Set(end.list("").paths)];
  const all = inSeed.union(inEnd);
  const touched = new Set([...all].filter((path) => !haveSameBytes(seed, path, end, path)));
  const edited = [...touched].filter((path) => inSeed.has(path) && inEnd.has(path));
  const isBackup = (path: string) => !inSeed.has(path) && edited.some((each) => haveSameBytes(seed, each, end, path));
  const isLitter = (path: string) =>
    transientKind(path) !== undefined ||
    (isDesktopService(path) && path !== DCONF_PATH) ||
    (SQLITE_COMPANION.test(path) && all.has(path.replace(SQLITE_COMPANION, ""))) ||
    isBackup(path);
  const kept = [...all].filter((path) => isNamedBy(checks, path) || !isLitter(path)).sort();
  return [...Map.groupBy(kept, (path) => mailboxOrSelf(path, [seed, end]))].flatMap(([path, members]) => {
    const readers = checks
      .filter((check) => fileChecksOf([check]).some((each) => reads(each, path)))
      .sort((left, right) => Number(isNamedBy([right], path)) - Number(isNamedBy([left], path)));
    const isTouched = members.some((member) => touched.has(member));
    const file = { path, isTouched, readers, isDocument: isTouched ? isDocument(path, homes) : !isHidden(path) };
    return file.isDocument || readers.length > 0 || (isTouched && isCalibrated(homes)) ? file : [];
  });
}
