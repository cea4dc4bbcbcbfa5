import { type Check, fileChecksOf, type Task } from "../checks/task/schema";
import { resolvedViews, type ViewSource } from "../checks/view-source";
import { expectationOf } from "../checks/wording";
import { canonicalJson } from "../core/json";
import { basename } from "../host/path";
import { admit, passes, soundReplays, tellApart } from "./examples";
import { draftGuards, holdsLocalText } from "./guard/guards";
import { boundToGlob, globsNeeded, underGlobs } from "./made-up-names";
import { fileNotes, type Note, valueNotes } from "./notes";
import type { Requirement } from "./require/requirement";
import { findRequirements } from "./require/requirements";
import { commentsAsLines } from "./study/comments";
import { withRolesByFormat } from "./study/files";
import type { Runs, Scene } from "./study/runs";

export interface Lessons extends Runs {
  /** The demonstration's home while the application was still running. */
  beforeQuit?: ViewSource | undefined;
  /** Other right solutions, and wrong ones. */
  passes: readonly ViewSource[];
  fails: readonly ViewSource[];
}

export interface DraftedChecks extends Required<Pick<Task, "checks" | "read_after">> {
  notes: Note[];
  /** The replays that did the task. */
  replays: ViewSource[];
}

/** Ids that say what a check reads: `meeting-txt-1`, `meeting-txt-unchanged`. */
function withIds(checks: readonly Check[]): Check[] {
  const counts = new Map<string, number>();
  return [...new Map(checks.map((check) => [canonicalJson(check), check])).values()].map((check) => {
    const file = fileChecksOf([check])[0]?.file ?? "";
    const name =
      basename(file.replace(/\/user$/, ""))
        .toLowerCase()
        .replace(/[^\p{L}\d]+/gu, "-")
        .replace(/^-|-$/g, "") || "file";
    const stem = check.kind === "unchanged" ? `${name}-unchanged` : name;
    const count = (counts.get(stem) ?? 0) + 1;
    counts.set(stem, count);
    return JSON.parse(
      JSON.stringify({ id: check.kind === "unchanged" && count === 1 ? stem : `${stem}-${count}`, ...check }),
    );
  });
}

/** No draft may hold a check that the demonstration or a replay of it fails, or a path of the capture's machine. */
function keepSound(requirements: readonly Requirement[], runs: Runs, scene: Scene, notes: Note[]): Requirement[] {
  const isSound = (check: Check): boolean => {
    const isLocal = holdsLocalText(check, scene);
    if (!isLocal && [runs.end, ...runs.replays].every((home) => passes([check], home, runs.seed))) return true;
    for (const dropped of fileChecksOf([check]).slice(0, 1)) {
      const why = isLocal ? "it holds the captured home's path" : "it does not hold in every run of the demonstration";
      notes.push({
        code: "check_dropped",
        file: dropped.file,
        message: `A check on ${dropped.file} was left out, as ${why}: ${expectationOf(dropped)}.`,
      });
    }
    return false;
  };
  return requirements.map((requirement) => ({ ...requirement, checks: requirement.checks.filter(isSound) }));
}

function calibrate(lessons: Lessons, scene: Scene, notes: Note[]): Runs {
  const replays = soundReplays(lessons, scene);
  if (replays.length < lessons.replays.length) {
    notes.push({
      code: "replay_failed",
      message: "A replay of the demonstration did not do the task, so it was not used.",
    });
  }
  if (replays.length === 0) {
    const message =
      "The draft is uncalibrated: with no replay, times, ids and counters were told from the task by general signs alone. `rea build` replays the demonstration.";
    notes.push({ code: "uncalibrated", message });
  }
  return { ...lessons, replays };
}

/** From homes to checks. `checks` is empty when the demonstration shows nothing that the seed lacks. */
export function draftChecks(given: Lessons, byPlace: Scene): DraftedChecks {
  const scene = withRolesByFormat(byPlace, given);
  const globs = globsNeeded(given, scene);
  const asLines = commentsAsLines(given, scene);
  const read = (home: ViewSource): ViewSource => underGlobs(asLines(resolvedViews(home)), globs, given.seed);
  const [idles, replays, passes, fails] = [
    given.idles.map(read),
    given.replays.map(read),
    given.passes.map(read),
    given.fails.map(read),
  ];
  const homes = {
    seed: asLines(resolvedViews(given.seed)),
    end: read(given.end),
    beforeQuit: given.beforeQuit && read(given.beforeQuit),
  };
  const draft = draftFrom({ ...homes, idles, replays, passes, fails }, scene);
  return {
    ...draft,
    checks: withIds(globs.reduce((checks, glob) => boundToGlob(checks, glob, given), draft.checks)),
    replays: given.replays.filter((_, index) => draft.replays.includes(replays[index] as ViewSource)),
  };
}

function draftFrom(lessons: Lessons, scene: Scene): DraftedChecks {
  const notes: Note[] = [];
  const runs = calibrate(lessons, scene, notes);
  const { seed, end, idles } = runs;
  const replays = [...runs.replays];
  const findings = findRequirements(runs, scene);
  notes.push(...fileNotes(findings, runs));
  const asked = (requirements: readonly Requirement[]): Check[] => requirements.flatMap(({ checks }) => checks);

  let requirements = keepSound(findings.requirements, runs, scene, notes);
  if (passes(asked(requirements), seed, seed)) return { checks: [], read_after: "settle", notes, replays };
  const rights = [end, ...replays];
  for (const [index, example] of lessons.passes.entries()) {
    const widened = admit(example, requirements, runs, scene);
    if ([seed, ...idles].some((home) => passes(asked(widened), home, seed))) {
      const message = `Right example ${index + 1} cannot be told from doing nothing, so it was not used and the task fails it.`;
      notes.push({ code: "cannot_tell_apart", message });
    } else {
      requirements = widened;
      rights.push(example);
    }
  }

  const { beforeQuit } = lessons;
  const needsQuit = beforeQuit !== undefined && !passes(asked(requirements), beforeQuit, seed);
  if (needsQuit) {
    const message =
      'A checked value reached the disk only as the application closed, so the task has read_after: "quit".';
    notes.push({ code: "read_after_quit", message });
  } else if (beforeQuit) rights.push(beforeQuit);

  const { guards, unguarded } = draftGuards(findings.files, { seed, rights, idles, requirements, scene });
  for (const file of unguarded)
    notes.push({
      code: "unguarded",
      file,
      message: `Other changes to ${file} go unnoticed: no guard for it holds in every right run.`,
    });
  for (const [index, example] of lessons.fails.entries()) {
    if (!passes([...asked(requirements), ...guards], example, seed)) continue;
    const telling = tellApart(example, rights, runs, scene);
    if (telling) requirements.push(telling);
    else
      notes.push({
        code: "cannot_tell_apart",
        message: `Wrong example ${index + 1} cannot be told from the right ones by its files, so the task passes it.`,
      });
  }

  const checks = [...asked(requirements), ...guards];
  return {
    checks,
    read_after: needsQuit ? "quit" : "settle",
    notes: [...notes, ...valueNotes(requirements, checks, runs, scene)],
    replays,
  };
}
