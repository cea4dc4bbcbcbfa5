import { addressesResolved, comparesResolved } from "../checks/addressed-view";
import { gradeViews } from "../checks/grade";
import { fileChecksOf, type Task, treePathOf } from "../checks/task/schema";
import { resolvedViews, type ViewSource } from "../checks/view-source";
import { isHidden } from "../state/transient";
import { READERS } from "../views/formats/table";
import { parsePlace } from "../views/pointer/syntax";
import { counterpart, emptyLike, partsOf } from "../views/tree/parts";
import type { FileView } from "../views/view";
import { viewBytes } from "../views/view-file";
import type { Guide } from "./guide";
import { damage, spoilEdit, spoilRendered } from "./harmful";
import { postpone, renumber, respell, splitRuns } from "./harmless";
import { type Mutation, sample } from "./mutation";
import { documentWith, homeWith, rewritten } from "./rewrite";
import { type Audit, MUTATION_KINDS, type MutationKind } from "./schema";

const MOST_EDITS = 24;
const MOST_FILES = 6;
/** Each mutation grades the whole task, so a very large document gets fewer of them. */
const TIME_LIMIT_MS = 60_000;
const GARBAGE = Buffer.from("\x00\x9c\xff garbage \x01\x02\xfe", "latin1");

type AuditedTask = Pick<Task, "name" | "checks">;

interface Homes {
  seed: ViewSource;
  /** It solves the task. */
  end: ViewSource;
}

interface Mutant {
  kind: MutationKind;
  when: string;
  path: string;
  file: FileView;
}

function* mutantsOf(task: AuditedTask, seed: ViewSource, guide: Guide): Generator<Mutant> {
  const { solved: end, worked, others, signs } = guide;
  const edits = sample(guide.changes, MOST_EDITS);
  // An altered view of JSON or XML has no text for a line check to read.
  const readAsLines = new Set(
    fileChecksOf(task.checks)
      .filter(({ kind }) => kind.startsWith("line"))
      .map(({ file }) => treePathOf(file)),
  );

  for (const path of [...sample([...worked.keys()], MOST_FILES), ...sample(others, 2)]) {
    const file = end.view(path);
    const origin = worked.get(path) ?? path;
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
    if (READERS[document.format].isRendered && document.view !== null)
      for (const { when, view } of spoilRendered(document.view))
        yield { kind: "alter_value", when, path, file: documentWith(document, view) };
    if (readAsLines.has(path) && (document.format === "json" || document.format === "xml")) continue;

    const seedParts = partsOf(seed.view(origin));
    const mutations = function* (): Generator<Mutation> {
      for (const part of partsOf(file).values()) {
        const own = edits.filter((edit) => edit.part.file.path === path && edit.part.entry === part.entry);
        const before = counterpart(part, seedParts) ?? emptyLike(part);
        yield* postpone(part, before, signs);
        if (own.length === 0 && part.entry !== "") continue;
        for (const edit of own) yield* [...spoilEdit(edit, signs), ...renumber(edit, signs)];
        yield* [...respell(part), ...splitRuns(part, own)];
        if (!isHidden(path) || (document.format !== "keyfile" && document.format !== "dconf"))
          yield* damage(part, before, signs);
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
function readsResolved(task: AuditedTask, { seed, end }: Homes): boolean {
  const asksForIt = fileChecksOf(task.checks).some((check) =>
    check.kind === "unchanged"
      ? comparesResolved(check)
      : "pointer" in check && addressesResolved(parsePlace(check.pointer)),
  );
  return asksForIt && gradeViews(task, { home: resolvedViews(end), seed: resolvedViews(seed) }).verdict === "pass";
}

/**
 * Alters a solved home in ways that must fail and in ways that must pass, and reports each that the task gets wrong.
 * The guide's paths must lead into the views that are altered, so `guideFor` is told how a home is read.
 */
export function auditHomes(
  task: AuditedTask,
  homes: Homes,
  guideFor: (read: (home: ViewSource) => ViewSource) => Guide,
): Audit {
  const read = readsResolved(task, homes) ? resolvedViews : (home: ViewSource) => home;
  const [seed, end] = [read(homes.seed), read(homes.end)];
  const verdictOf = (home: ViewSource) => gradeViews(task, { home, seed }).verdict;
  const audit: Audit = { mutations: 0, handled: 0, score: null, survivors: [] };
  if (verdictOf(end) !== "pass")
    return { ...audit, note: "The task does not pass its own solution, so there was nothing to alter." };
  const deadline = performance.now() + TIME_LIMIT_MS;
  const guide = guideFor(read);
  for (const { kind, when, file, ...mutant } of mutantsOf(task, seed, guide)) {
    const path = guide.realPath(mutant.path);
    if (performance.now() > deadline) {
      audit.note = `The audit stopped after ${TIME_LIMIT_MS / 1000} s, before its last mutations.`;
      break;
    }
    const [expected, verdict] = [MUTATION_KINDS[kind], verdictOf(homeWith(end, path, file))];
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
