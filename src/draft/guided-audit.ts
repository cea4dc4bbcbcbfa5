import { auditHomes } from "../audit/audit-task";
import type { Guide, Signs } from "../audit/guide";
import type { Audit } from "../audit/schema";
import { fileChecksOf, type Task, treePathOf } from "../checks/task/schema";
import { type ViewSource, viewsOf } from "../checks/view-source";
import type { FileTree } from "../host/file-tree";
import { basename, dirname } from "../host/path";
import { isHidden, transientKind } from "../state/transient";
import { soundReplays } from "./examples";
import { newFileFitting, underGlobs } from "./made-up-names";
import { datesIn } from "./prompt/dates";
import { Prompt } from "./prompt/prompt";
import { findRequirements } from "./require/requirements";
import { holdsTime, isCountedName, isIdName, isOwnId, isSettingsEntry, signAmong } from "./signs";
import { statedInFact } from "./study/edits";
import { exists, filesOf, isBackup } from "./study/files";
import type { Runs, Scene } from "./study/runs";

// Audits any task, with the drafter's reading of its solution as the guide.

type AuditedTask = Pick<Task, "name" | "prompt" | "checks">;

const globsOf = ({ checks }: AuditedTask): string[] => [
  ...new Set(checks.flatMap((check) => (check.kind === "any_file" ? [check.file] : []))),
];

/** The checked files and the seed's documents. It does not depend on how the task was made. */
function sceneFor(task: AuditedTask, { seed, end }: Runs): Scene {
  const checked = fileChecksOf(task.checks)
    .map(({ file }) => treePathOf(file))
    .filter((path) => exists(end, path) || exists(seed, path));
  const documents = [seed, end].flatMap((home) => home.list("").paths.filter((path) => !isHidden(path)));
  const roots = [...new Set([...checked, ...documents, ...globsOf(task).map((glob) => dirname(glob))])];
  return {
    prompt: new Prompt(
      task.prompt,
      roots.filter((path) => exists(seed, path)).map((path) => basename(path)),
    ),
    roots,
    roleOf: (path) => (transientKind(path) ? undefined : isHidden(path) ? "settings" : "document"),
    isWhole: () => true,
    localTexts: [],
  };
}

const signsFor = (prompt: Prompt): Signs => ({
  isAsked: (fact) => statedInFact(fact, prompt).length > 0,
  isHandedOut: ({ name, value }) => isOwnId(name) && /\d/.test(value) && prompt.states(value) === undefined,
  isGenerated: ({ name, value }) => isCountedName(value) || holdsTime(value) || isIdName(name),
  isStamp: (value) => holdsTime(value) && prompt.statedIn(value).length === 0,
  datesIn: (text) => datesIn(text).map(({ spelled }) => spelled),
  isBookkeeping: (names) => signAmong(names, ["view", "history", "time", "upkeep"], prompt) !== undefined,
  isSettingsEntry,
});

function guideFor(task: AuditedTask, given: Runs): Guide {
  const { seed } = given;
  const globs = globsOf(task);
  const named = (home: ViewSource): ViewSource => underGlobs(home, globs, seed);
  const runs = { ...given, end: named(given.end), replays: given.replays.map(named) };
  const scene = sceneFor(task, runs);
  const { requirements, files } = findRequirements({ ...runs, replays: soundReplays(runs, scene) }, scene);
  const worked = new Map(
    requirements.map(({ file }) => [file, files.find(({ path }) => path === file)?.origin ?? file]),
  );
  return {
    solved: runs.end,
    realPath: (path) => (globs.includes(path) && newFileFitting(path, given.end, seed)) || path,
    worked,
    others: filesOf(seed, scene).filter(
      (path) => !worked.has(path) && !isHidden(path) && !isBackup(path) && exists(runs.end, path),
    ),
    changes: [...new Set(requirements.flatMap(({ edits }) => edits))],
    signs: signsFor(scene.prompt),
  };
}

/** As `auditTask`, on homes that are already parsed. */
export function auditViews(task: AuditedTask, { seed, end, idles, replays }: Runs): Audit {
  return auditHomes(task, { seed, end }, (read) =>
    guideFor(task, { seed: read(seed), end: read(end), idles: idles.map(read), replays: replays.map(read) }),
  );
}

export interface AuditRequest {
  task: AuditedTask;
  seed: FileTree;
  /** A home that solves the task. */
  end: FileTree;
  /** They tell the solution's own changes from noise, as they do for a draft. */
  idles?: readonly FileTree[] | undefined;
  replays?: readonly FileTree[] | undefined;
}

export function auditTask({ task, seed, end, idles = [], replays = [] }: AuditRequest): Audit {
  return auditViews(task, {
    seed: viewsOf(seed),
    end: viewsOf(end),
    idles: idles.map(viewsOf),
    replays: replays.map(viewsOf),
  });
}
