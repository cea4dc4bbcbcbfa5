import { SQLITE_COMPANION } from "../../core/sqlite-files";
import { isMailboxPath } from "../../views/formats/mail/maildir";
import type { FileView } from "../../views/view";
import { comparesResolved } from "../addressed-view";
import { namedInVain } from "../empty-guard";
import { below, comparedNames } from "../guarded-files";
import { type CheckOutcome, Obstacle, outcome } from "../result";
import {
  differencesInWords,
  documentDifferences,
  emptyDocument,
  type GuardDifference,
  type InFile,
  SHOWN_DIFFERENCES,
  wholeFile,
} from "../sameness/document-differences";
import { type CheckOf, treePathOf } from "../task/check-schema";
import { describeFile, haveSameBytes, obstacleOf, resolvedViews, type Sources, type ViewSource } from "../view-source";

type Guard = CheckOf<"unchanged">;

function* fileDifferences(check: Guard, seed: FileView, home: FileView, mayAppear: boolean): Generator<InFile> {
  if (seed.state === "file" && home.state === "file") {
    if (seed.document !== home.document) yield* documentDifferences(check, seed.document, home.document);
    return;
  }
  for (const file of [seed, home]) {
    if (file.state === "file" && file.document.error?.code === "unknown") throw obstacleOf(file.document.error);
  }
  if (seed.state === "absent" && home.state === "file" && !home.document.error && home.document.format !== "binary") {
    if (mayAppear || home.document.format === "dconf") {
      return yield* documentDifferences(check, emptyDocument(home.document), home.document);
    }
  }
  const [was, is] = [describeFile(seed), describeFile(home)];
  if (was === is) return;
  if (seed.state === "absent") yield wholeFile("added", "it was added");
  else if (home.state === "absent") yield wholeFile("removed", "it was removed");
  else yield wholeFile("changed", `it was ${was} and is now ${is}`);
}

const isFolder = (file: FileView): boolean => file.state === "not_file" && file.type === "directory";

function* guardDifferences(check: Guard, home: ViewSource, seed: ViewSource): Generator<GuardDifference> {
  const [homePath, seedPath] = [treePathOf(check.file), treePathOf(check.from ?? check.file)];
  const [seedFiles, homeFiles] = comparesResolved(check) ? [resolvedViews(seed), resolvedViews(home)] : [seed, home];
  const compare = function* (homeFile: string, seedFile: string, mayAppear: boolean) {
    if (haveSameBytes(home, homeFile, seed, seedFile)) return;
    for (const difference of fileDifferences(check, seedFiles.view(seedFile), homeFiles.view(homeFile), mayAppear)) {
      yield { ...difference, file: homeFile };
    }
  };
  if (haveSameBytes(home, homePath, seed, seedPath)) return;
  const ends = [home.view(homePath), seed.view(seedPath)];
  if (ends[0]?.state === "absent" && check.if_absent === "pass") return;
  if (check.from !== undefined && ends[1]?.state === "absent") {
    throw new Obstacle("undecided", `the seed has no ${check.from} to compare with`);
  }
  const namesFiles = homePath === "" || (isMailboxPath(homePath) && check.except_files !== undefined);
  if (!namesFiles && !ends.every((end) => isFolder(end) || end.state === "absent")) {
    return yield* compare(
      homePath,
      seedPath,
      (check.defaults ?? check.within ?? check.except ?? check.new_keys) !== undefined,
    );
  }
  const [inHome, inSeed] = [home.list(homePath), seed.list(seedPath)];
  const names = comparedNames(check, [
    { views: home, folder: homePath, paths: inHome.paths },
    { views: seed, folder: seedPath, paths: inSeed.paths },
  ]);
  const incomplete = inHome.incomplete ?? inSeed.incomplete;
  let trouble = incomplete === undefined ? undefined : new Obstacle("undecided", `could not be listed: ${incomplete}`);
  for (const name of names) {
    // A database is read through its log, so the log's coming and going is no change of its own.
    const base = SQLITE_COMPANION.test(name) && home.view(below(homePath, name.replace(SQLITE_COMPANION, "")));
    if (base && base.state === "file" && base.document.format === "sqlite") continue;
    try {
      yield* compare(below(homePath, name), below(seedPath, name), check.files === "settings");
    } catch (error) {
      if (!(error instanceof Obstacle)) throw error;
      trouble ??= new Obstacle(error.verdict, `${below(homePath, name)}: ${error.message}`);
    }
  }
  if (trouble) throw trouble;
}

/**
 * The differences that the check sees, up to `limit`, and what kept it from seeing everything. One difference fails
 * the check even where there is `trouble`.
 */
export function unchangedDifferences(
  check: Guard,
  { home, seed }: Sources,
  limit = Number.POSITIVE_INFINITY,
): { differences: GuardDifference[]; trouble?: string } {
  const differences: GuardDifference[] = [];
  if (!seed) return { differences, trouble: "no seed to compare with: pass --seed DIR, or check the bundle" };
  try {
    for (const difference of guardDifferences(check, home, seed)) if (differences.push(difference) >= limit) break;
    return { differences };
  } catch (error) {
    if (!(error instanceof Obstacle)) throw error;
    return { differences, trouble: error.message };
  }
}

export function checkUnchanged(check: Guard, sources: Sources): CheckOutcome {
  const { differences, trouble } = unchangedDifferences(check, sources, SHOWN_DIFFERENCES + 1);
  if (differences.length === 0) {
    if (trouble) return { verdict: "undecided", found: trouble };
    const vain = sources.seed && namedInVain(check, sources.home, sources.seed);
    return outcome(true, vain ? `no difference, but ${vain}` : "no difference");
  }
  const messages = differences.map(({ file, inWords }) =>
    file === treePathOf(check.file) ? inWords() : `${file}: ${inWords()}`,
  );
  return outcome(false, differencesInWords(messages));
}
