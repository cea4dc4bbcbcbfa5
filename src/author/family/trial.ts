import type { Parameter } from "../../bundle/variants/family-schema";
import { filledLog, type Values } from "../../bundle/variants/marks";
import { spell } from "../../bundle/variants/spellings";
import { startWith, type WindowPlace } from "../../bundle/variants/start";
import { sizeOf, valueAtIndex } from "../../bundle/variants/values";
import type { TaskResult } from "../../checks/result";
import type { ViewSource } from "../../checks/view-source";
import type { ReplayStep } from "../../driver/log/step";
import type { BundledTask } from "../../episode/grading";
import { type Candidate, isAsked } from "./candidate";
import { type Fit, fitTemplate, graderOf, type Observation, observe, sourcesOf } from "./fit-template";
import { logTemplate } from "./log-template";
import { replayedResults } from "./replayed-results";
import { SlotTable } from "./slot-table";
import { unlikeTheEnds } from "./unusual-values";
import type { PlayOn } from "./variant-player";

/** A candidate with one of its choices of values. */
export interface Varied extends Candidate {
  parts: string[][];
  /** It has a few values, and each is played. So its results need not be predicted. */
  isReplayed?: boolean;
}

/** What is to vary together. */
export interface Proposal {
  varied: readonly Varied[];
  variesWindow: boolean;
}

/** Values with which a proposal is played. A parameter for which it has none takes its lowest. */
export interface Trial {
  valueFor(parameter: Varied): string | undefined;
  window: WindowPlace;
}

export interface Ground {
  shipped: BundledTask;
  log: readonly ReplayStep[];
  /** The home that the demonstration left. */
  demonstrated: ViewSource;
  play: PlayOn;
}

const QUOTED_CHARACTERS = 300;

export function parametersOf(varied: readonly Varied[]): Parameter[] {
  const asksAny = varied.some(isAsked);
  return varied.map((each) => {
    const { name, kind, demonstrated, parts, seedFiles: seed_files } = each;
    const distinguishes = asksAny ? isAsked(each) : each.typedAt !== undefined;
    return { name, kind, demonstrated, parts, distinguishes, seed_files };
  });
}

/**
 * The lowest values and the highest: a bound or a sorted list that would spoil some value between them spoils one of these.
 * Then the values that are unlike both. A replayed parameter has its first value beside both ends of the others, which
 * shows whether its results follow from it alone.
 */
function trialsOf(varied: readonly Varied[]): Trial[] {
  const trial = (share: number, valueFor: Trial["valueFor"]): Trial => ({
    valueFor,
    window: { x: share, y: share, width: 1 - share, height: 1 - share },
  });
  const further = new Map(
    varied.map((each) => [each, each.isReplayed ? each.parts.flat().slice(1) : unlikeTheEnds(each)]),
  );
  const length = Math.max(0, ...further.values().map((values) => values.length));
  return [
    trial(1, (each) => valueAtIndex(each, each.isReplayed ? 0 : sizeOf(each) - 1)),
    trial(0, (each) => valueAtIndex(each, 0)),
    ...Array.from({ length }, (_, at) => trial(0.5, (each) => further.get(each)?.[at])),
  ];
}

export function unmetIn(grade: TaskResult | undefined): string {
  const unmet = grade?.checks.find(({ verdict }) => verdict !== "pass");
  return unmet ? `${unmet.file ?? unmet.id}: ${unmet.found}`.slice(0, QUOTED_CHARACTERS) : "";
}

/** A parameter whose nearest other value passes too is not what the checks ask for. */
function uncheckedIn(fit: Fit, varied: readonly Varied[], observations: readonly Observation[]): Varied | undefined {
  const grade = graderOf(fit);
  return varied.filter(isAsked).find((each) =>
    observations.some(({ values, sources }) => {
      const size = sizeOf(each);
      const neighbours = [1, size - 2].filter((at) => at >= 0 && at < size).map((at) => valueAtIndex(each, at));
      return [each.demonstrated, ...(each.isReplayed ? each.parts.flat() : neighbours)]
        .filter((other) => other !== values.get(each.name))
        .some((other) => grade(new Map(values).set(each.name, other), sources).verdict !== "fail");
    }),
  );
}

const landsItself = ({ name }: Varied, { sites, landings }: Fit): boolean =>
  sites.some(({ candidate, key }) => candidate.name === name && (landings.get(key)?.as ?? "replayed") !== "replayed");

/** Plays a proposal with each trial, until one does not land as those before it predict. `more` are trials that a proof asked for. */
export async function tryProposal(
  { varied, variesWindow }: Proposal,
  more: readonly Trial[],
  { shipped, log, demonstrated, play }: Ground,
): Promise<{ fit: Fit } | { reason: string }> {
  const table = new SlotTable();
  const template = logTemplate(log, varied, table);
  const observations: Observation[] = [];
  let outcome: { fit: Fit } | { reason: string } = { reason: "It was not played." };
  for (const trial of [...trialsOf(varied), ...more]) {
    const values: Values = new Map(varied.map((each) => [each.name, trial.valueFor(each) ?? valueAtIndex(each, 0)]));
    const start = startWith(parametersOf(varied), values, variesWindow ? trial.window : undefined);
    const tried = varied
      .map(({ name, spelling }) => JSON.stringify(spell(values.get(name) ?? "", spelling)))
      .join(", ");
    const played = await play(start, filledLog(template, table.slots, values), `the demonstration with ${tried}`);
    if ("trouble" in played)
      return { reason: `With ${tried}, the episode failed, so what it does is unknown. ${played.trouble}` };
    if (played.astray) return { reason: `With ${tried}, the steps went astray. ${played.astray}` };
    observations.push(observe(values, sourcesOf(shipped, start, played.end)));
    const traced = varied.map((each) =>
      each.isReplayed ? { ...each, results: replayedResults(each, shipped.task, demonstrated, observations) } : each,
    );
    const fitted = fitTemplate(shipped, traced, observations);
    if ("miss" in fitted) {
      const what = fitted.miss
        ? `the result is not the demonstration's with those values. ${unmetIn(fitted.miss)}`
        : "a check would no longer say of the seed what it says in the demonstration's task.";
      return { reason: `With ${tried}, ${what}` };
    }
    if (varied.some((each) => each.isReplayed && !landsItself(each, fitted.fit)))
      return { reason: `With ${tried}, no check holds the value itself, so the application may have changed it.` };
    const unchecked = uncheckedIn(fitted.fit, varied, observations);
    if (unchecked) return { reason: `No check tells one value of ${JSON.stringify(unchecked.stated)} from another.` };
    outcome = fitted;
  }
  return outcome;
}
