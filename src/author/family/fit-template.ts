import { servedBy, servedViews } from "../../bundle/served-home";
import { seedTree } from "../../bundle/shipped-seed";
import { filledTask, type Values } from "../../bundle/variants/marks";
import { type Spelling, spell } from "../../bundle/variants/spellings";
import type { Start } from "../../bundle/variants/start";
import { gradeViews } from "../../checks/grade";
import type { CheckResult, TaskResult } from "../../checks/result";
import type { Task } from "../../checks/task/schema";
import type { Sources, ViewSource } from "../../checks/view-source";
import type { EndState } from "../../episode/end-state";
import type { BundledTask } from "../../episode/grading";
import { folderTree } from "../../host/folder-tree";
import { contentOf } from "../probes/departures";
import { withSafeAlternatives } from "./alternatives";
import { throughFormulas } from "./formula-results";
import { isAsWritten } from "./occurrences";
import { textsIn } from "./seed-study";
import { SlotTable } from "./slot-table";
import { type Landings, type Marking, type Site, sitesOf, type Traced, taskTemplate } from "./task-sites";

/** What the application left when the demonstration was played with other values. */
export interface Observation {
  values: Values;
  sources: Sources;
  /** All that the home holds, and each number in it. */
  shown: { text: string; numbers: number[] };
}

/** A task, and the marks with which it passes every observation. */
export interface Fit extends Marking {
  task: Task;
}

const MOST_GUESSES = 80;
const FLOAT_NOISE = 1e-7;

export function sourcesOf({ bundle }: BundledTask, start: Start | undefined, end: EndState): Sources {
  const served = servedBy(bundle.plan);
  const seed = servedViews(seedTree({ ...bundle, start }, end.homeSpelling), served);
  return { home: servedViews(folderTree(end.home), served), seed, ending: end.ending, windows: end.windows };
}

export function observe(values: Values, sources: Sources): Observation {
  const { home, windows = [] } = sources;
  const { paths } = home.list("");
  const texts = [
    ...paths,
    ...paths.flatMap((path) => textsIn(contentOf(home, path).view)),
    ...textsIn(windows.map((each) => ({ ...each }))),
  ];
  const text = [...new Set(texts)].join("\n");
  return { values, sources, shown: { text, numbers: (text.match(/\d+\.\d{7,}/g) ?? []).map(Number) } };
}

/** What may stand at a site, the likeliest first. A spelling that no home shows is out, and of two that came out alike one is enough. */
function optionsAt(
  { candidate, spellings, spot }: Site,
  observations: readonly Observation[],
): (Spelling | undefined)[] {
  const written = (spelling: Spelling) =>
    observations.map(({ values }) => spell(values.get(candidate.name) ?? "", spelling));
  const isShown = (spelling: Spelling) =>
    written(spelling).every((text, at) => {
      const { shown } = observations[at] as Observation;
      return (
        shown.text.includes(text) || shown.numbers.some((each) => Math.abs(each - Number(text)) <= FLOAT_NOISE * each)
      );
    });
  const isPlainText = (spelling: Spelling) => spelling.as === "text" && isAsWritten(spelling);
  const possible = spellings.filter((spelling) => isPlainText(spelling) || isShown(spelling));
  const distinct = [...Map.groupBy(possible, (spelling) => written(spelling).join("\n")).values()].map(
    ([first]) => first,
  );
  if (candidate.seedFiles.length > 0) return distinct.slice(0, 1);
  const [first] = distinct;
  const hasMoved = spellings.some(({ as }) => as === "replayed");
  const isLikely =
    first && (hasMoved || candidate.kind !== "number" || (isAsWritten(first) && spot.role !== "selector"));
  return isLikely ? [...distinct, undefined] : [undefined, ...distinct];
}

/** The indexes of the options, for each way in which exactly `departures` sites from `from` on leave their first one. */
function* picks(counts: readonly number[], departures: number, from = 0): Generator<Map<number, number>> {
  if (departures === 0) return yield new Map();
  for (let site = from; site < counts.length; site++)
    for (let option = 1; option < (counts[site] ?? 0); option++)
      for (const rest of picks(counts, departures - 1, site + 1)) yield rest.set(site, option);
}

function* guesses(sites: readonly Site[], observations: readonly Observation[]): Generator<Landings> {
  const options = sites.map((site) => optionsAt(site, observations));
  const counts = options.map(({ length }) => length);
  for (let departures = 0; departures <= counts.filter((count) => count > 1).length; departures++)
    for (const pick of picks(counts, departures))
      yield new Map(sites.map(({ key }, at) => [key, options[at]?.[pick.get(at) ?? 0]]));
}

/** Gives a fit's grade of an end state, for any values. */
export function graderOf(fit: Fit): (values: Values, sources: Sources) => TaskResult {
  const table = new SlotTable();
  const template = taskTemplate(fit.task, fit, table);
  return (values, sources) => gradeViews(filledTask(template, table.slots, values), sources);
}

const verdictsIn = (checks: readonly CheckResult[] = []): string[] =>
  checks.flatMap(({ verdict, checks: members }) => [verdict, ...verdictsIn(members)]);

const untouched = (seed: ViewSource): Sources => ({ home: seed, seed, windows: [] });

/**
 * Finds where the values land in the checks: the first guess with which the task passes each observation, and with which
 * each check says of the seed what it says in the demonstration's task. A check that something is gone passes an
 * observation with any value, so only the seed tells. If no guess passes, gives the grade of the likeliest one.
 */
export function fitTemplate(
  { bundle, task: demonstrated }: BundledTask,
  candidates: readonly Traced[],
  observations: readonly Observation[],
): { fit: Fit } | { miss: TaskResult | undefined } {
  const asDrafted = { task: demonstrated, results: new Set<string>() };
  const seed = servedViews(seedTree(bundle), servedBy(bundle.plan));
  const computed = throughFormulas(demonstrated, seed);
  const onSeed = verdictsIn(gradeViews(demonstrated, untouched(seed)).checks);
  // A result that two probes left alone may still follow from a third number.
  const hasFigures = candidates.some(({ kind }) => kind !== "text");
  const bases = computed.results.size === 0 ? [asDrafted] : hasFigures ? [computed] : [asDrafted, computed];
  let miss: TaskResult | undefined;
  for (const base of bases) {
    const sites = sitesOf(base.task, candidates);
    for (const landings of guesses(sites, observations).take(MOST_GUESSES)) {
      const fit = { ...base, candidates, sites, landings };
      const grade = graderOf(fit);
      const failed = observations
        .toReversed()
        .values()
        .map(({ values, sources }) => grade(values, sources))
        .find(({ verdict }) => verdict !== "pass");
      miss ??= failed;
      const keepsSeedVerdicts = ({ values, sources }: Observation) =>
        Bun.deepEquals(verdictsIn(grade(values, untouched(sources.seed ?? seed)).checks), onSeed);
      if (failed || !observations.every(keepsSeedVerdicts)) continue;
      const graded = observations.map(({ values, sources }) => grade(values, sources).checks);
      return {
        fit: { ...fit, task: { ...base.task, checks: withSafeAlternatives(base.task.checks, graded, candidates) } },
      };
    }
  }
  return { miss };
}
