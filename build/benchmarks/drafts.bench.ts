import { join } from "node:path";
import { gradeViews } from "../../src/checks/grade";
import { viewsOf } from "../../src/checks/view-source";
import { draftChecks } from "../../src/draft/draft-checks";
import { lessonsOf } from "../../src/draft/draft-task";
import { folderTree } from "../../src/host/folder-tree";
import { CASES, type LabelledTask, openCase } from "../../test/support/corpus";
import { rea } from "../../test/support/rea";
import { scratchFolder } from "../../test/support/scratch";
import { report } from "./measure";

// The compiled `rea draft` and `rea check` on the drafting cases, whose labelled end states the drafter is not given.
//   ALONE=1  drafts from the demonstration alone.

type State = LabelledTask["states"][number];

const { ALONE } = process.env;

/** The states that get the wrong verdict. */
async function missesOf({ request, seed, states }: LabelledTask, free: readonly string[] = []): Promise<State[]> {
  const task = join(scratchFolder(), "task.json");
  const flags = Object.entries({ idle: request.idles, replay: request.replays, free });
  const words = flags.flatMap(([flag, values]) => values.flatMap((value) => [`--${flag}`, value]));
  await rea(["draft", request.capture, "--prompt", request.prompt ?? "", ...words, "--output", task]);
  const misses: State[] = [];
  for (const state of states) {
    const { exitCode } = await rea(["check", task, "--home", state.home, "--seed", seed]);
    if ((exitCode === 0) !== (state.expected === "pass")) misses.push(state);
  }
  return misses;
}

/**
 * The one or two choices whose freeing mends most wrong failures and lets no wrong solution pass, as an author would
 * pick them who has seen the failures. Only this search runs in the benchmark's own process.
 */
function bestFlips(labelled: LabelledTask): string[] {
  const { lessons, scene } = lessonsOf(labelled.request);
  const seed = viewsOf(folderTree(labelled.seed));
  const homes = labelled.states.map(({ home, expected }) => ({ home: viewsOf(folderTree(home)), expected }));
  const countsWith = (free: string[]) => {
    const { checks } = draftChecks({ ...lessons, free }, scene);
    const passing = homes.filter(
      ({ home }) => gradeViews({ name: "flips", checks }, { home, seed }).verdict === "pass",
    );
    const right = passing.filter(({ expected }) => expected === "pass").length;
    return { free, right, isSafe: checks.length > 0 && right === passing.length };
  };
  const held = draftChecks(lessons, scene).choices.filter((choice) => choice.held);
  const kinds = [...new Set(held.map(({ kind }) => `kind:${kind}`))];
  let best = countsWith([]);
  for (let flips = 0; flips < 2; flips++) {
    const tried = [...kinds, ...held.map(({ id }) => id)].map((name) => countsWith([...best.free, name]));
    const pairs =
      flips === 0 ? kinds.flatMap((one, at) => kinds.slice(at + 1).map((other) => countsWith([one, other]))) : [];
    for (const each of [...tried, ...pairs])
      if (each.isSafe && each.free.length <= 2 && each.right > best.right) best = each;
  }
  return best.free;
}

const [all, plain, flipped]: [State[], State[], State[]] = [[], [], []];
for (const name of CASES) {
  const labelled = openCase(name, { calibrated: !ALONE });
  const misses = await missesOf(labelled);
  const free = !ALONE && misses.some(({ expected }) => expected === "pass") ? bestFlips(labelled) : [];
  const left = free.length > 0 ? await missesOf(labelled, free) : misses;
  all.push(...labelled.states);
  plain.push(...misses);
  flipped.push(...left);
  const [before, after] = [misses, left].map((states) => states.map((state) => state.name).join(", ") || "none");
  if (misses.length > 0) console.log(`| ${name} | ${before} | ${free.join(", ")} | ${after} |`);
}
const count = (label: string, states: State[], expected: State["expected"], atMost: number): void => {
  const [wrong, total] = [states, all].map((some) => some.filter((state) => state.expected === expected).length);
  report(label, wrong ?? 0, "", {
    ...((!ALONE || expected === "fail") && { atMost }),
    detail: `of ${total}`,
  });
};
count("wrong passes", plain, "fail", 0);
count("wrong failures", plain, "pass", 22);
if (!ALONE) {
  count("wrong passes after two flips a task", flipped, "fail", 0);
  count("wrong failures after two flips a task", flipped, "pass", 10);
}
