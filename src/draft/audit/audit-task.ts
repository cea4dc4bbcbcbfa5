import { addressesResolved, comparesResolved } from "../../checks/addressed-view";
import { gradeViews } from "../../checks/grade";
import { fileChecksOf, type Task, treePathOf } from "../../checks/task/schema";
import { resolvedViews, type ViewSource, viewsOf } from "../../checks/view-source";
import type { FileTree } from "../../host/file-tree";
import { basename, dirname } from "../../host/path";
import { isHidden, transientKind } from "../../state/transient";
import { parsePlace } from "../../views/pointer/syntax";
import type { FileView } from "../../views/view";
import { viewBytes } from "../../views/view-file";
import { soundReplays } from "../examples";
import { newFileFitting, underGlobs } from "../made-up-names";
import { Prompt } from "../prompt/prompt";
import { findRequirements } from "../require/requirements";
import { exists, filesOf, isBackup } from "../study/files";
import { counterpart, emptyLike, partsOf } from "../study/parts";
import type { Runs, Scene } from "../study/runs";
import { damage, spoilEdit } from "./harmful";
import { postpone, renumber, respell, splitRuns } from "./harmless";
import { type Mutation, sample } from "./mutation";
import { documentWith, homeWith, rewritten } from "./rewrite";
import { type Audit, MUTATION_KINDS, type MutationKind } from "./schema";

const MOST_EDITS = 24;
const MOST_FILES = 6;
/** Each mutation grades the whole task, so a very large document gets fewer of them. */
const TIME_LIMIT_MS = 60_000;
const GARBAGE = Buffer.from("\x00\x9c\xff garbage \x01\x02\xfe", "latin1");

type AuditedTask = Pick<Task, "name" | "prompt" | "checks">;

interface Mutant {
  kind: MutationKind;
  when: string;
  path: string;
  file: FileView;
}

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

function* mutantsOf(task: AuditedTask, given: Runs): Generator<Mutant> {
  const scene = sceneFor(task, given);
  const { prompt } = scene;
  const runs = { ...given, replays: soundReplays(given, scene) };
  const { seed, end } = runs;
  const { requirements, files } = findRequirements(runs, scene);
  const edits = sample([...new Set(requirements.flatMap((requirement) => requirement.edits))], MOST_EDITS);
  const worked = new Set(requirements.map(({ file }) => file));
  const others = filesOf(seed, scene).filter(
    (path) => !worked.has(path) && !isHidden(path) && !isBackup(path) && exists(end, path),
  );
  // An altered view of JSON or XML has no text for a line check to read.
  const readAsLines = new Set(
    fileChecksOf(task.checks)
      .filter(({ kind }) => kind.startsWith("line"))
      .map(({ file }) => treePathOf(file)),
  );

  for (const path of [...sample([...worked], MOST_FILES), ...sample(others, 2)]) {
    const file = end.view(path);
    const origin = files.find((changed) => changed.path === path)?.origin ?? path;
    if (worked.has(path)) yield { kind: "undo", when: "the file is as the seed has it", path, file: seed.view(path) };
    else yield { kind: "delete_content", when: "the file is deleted on the side", path, file: { state: "absent" } };
    if (file.state !== "file") continue;
    const { document } = file;
    if (document.bytes?.length !== 0)
      yield {
        kind: "empty_file",
        when: "the file is emptied",
        path,
        file: { state: "file", document: viewBytes(new Uint8Array(), path) },
      };
    yield {
      kind: "garbage_file",
      when: "the file is replaced with garbage",
      path,
      file: { state: "file", document: viewBytes(GARBAGE, path) },
    };
    if (readAsLines.has(path) && (document.format === "json" || document.format === "xml")) continue;

    const seedParts = partsOf(seed.view(origin));
    const mutations = function* (): Generator<Mutation> {
      for (const part of partsOf(file).values()) {
        const own = edits.filter((edit) => edit.part.file.path === path && edit.part.entry === part.entry);
        const before = counterpart(part, seedParts) ?? emptyLike(part);
        yield* postpone(part, before, prompt);
        if (own.length === 0 && part.entry !== "") continue;
        for (const edit of own) yield* [...spoilEdit(edit, prompt), ...renumber(edit, prompt)];
        yield* [...respell(part), ...splitRuns(part, own)];
        if (!isHidden(path) || (document.format !== "keyfile" && document.format !== "dconf"))
          yield* damage(part, before, prompt);
      }
    };
    for (const { kind, when, part, view } of mutations()) {
      // Among several moves, one record's old index may be where it stands now.
      if (Bun.deepEquals(view, part.view)) continue;
      yield {
        kind,
        when,
        path,
        file: documentWith(
          document,
          rewritten(document.view, part.path, () => view),
        ),
      };
    }
  }
}

/** Office files are altered in their resolved view, unless the task reads entries that this view has taken in. */
function asTaskReads(task: AuditedTask, runs: Runs): Runs {
  const [seed, end] = [resolvedViews(runs.seed), resolvedViews(runs.end)];
  const readsResolved = fileChecksOf(task.checks).some((check) =>
    check.kind === "unchanged"
      ? comparesResolved(check)
      : "pointer" in check && addressesResolved(parsePlace(check.pointer)),
  );
  if (!readsResolved || gradeViews(task, { home: end, seed }).verdict !== "pass") return runs;
  return { seed, end, idles: runs.idles.map(resolvedViews), replays: runs.replays.map(resolvedViews) };
}

/** As `auditTask`, on homes that are already parsed. */
export function auditViews(task: AuditedTask, stored: Runs): Audit {
  const runs = asTaskReads(task, stored);
  const verdictOf = (home: ViewSource) => gradeViews(task, { home, seed: runs.seed }).verdict;
  const audit: Audit = { mutations: 0, handled: 0, score: null, survivors: [] };
  if (verdictOf(runs.end) !== "pass")
    return { ...audit, note: "The task does not pass its own solution, so there was nothing to alter." };
  const deadline = performance.now() + TIME_LIMIT_MS;
  const globs = globsOf(task);
  const named = (home: ViewSource): ViewSource => underGlobs(home, globs, runs.seed);
  for (const { kind, when, file, ...mutant } of mutantsOf(task, {
    ...runs,
    end: named(runs.end),
    replays: runs.replays.map(named),
  })) {
    const path = (globs.includes(mutant.path) && newFileFitting(mutant.path, runs.end, runs.seed)) || mutant.path;
    if (performance.now() > deadline) {
      audit.note = `The audit stopped after ${TIME_LIMIT_MS / 1000} s, before its last mutations.`;
      break;
    }
    const [expected, verdict] = [MUTATION_KINDS[kind], verdictOf(homeWith(runs.end, path, file))];
    audit.mutations++;
    if (verdict === expected) audit.handled++;
    else {
      const outcome = { pass: "still passes", fail: "fails", undecided: "is undecided" }[verdict];
      audit.survivors.push({
        kind,
        expected,
        verdict,
        file: path,
        description: `In ${path}, the task ${outcome} when ${when}.`,
      });
    }
  }
  return { ...audit, score: audit.mutations > 0 ? audit.handled / audit.mutations : null };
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

/** Alters a solved home in ways that must fail and in ways that must pass, and reports each that the task gets wrong. */
export function auditTask({ task, seed, end, idles = [], replays = [] }: AuditRequest): Audit {
  return auditViews(task, {
    seed: viewsOf(seed),
    end: viewsOf(end),
    idles: idles.map(viewsOf),
    replays: replays.map(viewsOf),
  });
}
