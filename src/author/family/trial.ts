import type { Parameter } from "../../bundle/variants/family-schema";
import { filledLog, type Values } from "../../bundle/variants/marks";
import { spell } from "../../bundle/variants/spellings";
import { startWith, type WindowPlace } from "../../bundle/variants/start";
import { sizeOf, valueAtIndex } from "../../bundle/variants/values";
import type { TaskResult } from "../../checks/result";
import type { ReplayStep } from "../../driver/log/step";
import type { BundledTask } from "../../episode/grading";
import { type Candidate, isAsked } from "./candidate";
import { odditiesOf } from "./choose-values";
import { type Fit, fitTemplate, graderOf, type Observation, observe, sourcesOf } from "./fit-template";
import { logTemplate } from "./log-template";
import { SlotTable } from "./slot-table";
import type { PlayOn } from "./variant-player";

/** A candidate with one of its choices of values. */
export interface Varied extends Candidate {
  parts: string[][];
}

/** What is to vary together. */
export interface Proposal {
  varied: readonly Varied[];
  variesWindow: boolean;
}

/** Values with which a proposal is played. A value is for one choice, so it is kept by that choice's `parts`. */
export interface Trial {
  values: ReadonlyMap<string[][], string>;
  window: WindowPlace;
}

export interface Ground {
  shipped: BundledTask;
  log: readonly ReplayStep[];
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

/** Enough of a recipe's texts to have each sign that is in any of them. */
function oddValuesOf({ kind, given, parts }: Varied): string[] {
  const met = new Set<string>();
  const isNew = (value: string) => odditiesOf(value).filter((oddity) => !met.has(oddity) && met.add(oddity)).length > 0;
  if (kind !== "text" || !given) return [];
  const [values = []] = parts;
  for (const end of [values[0], values.at(-1)]) isNew(end ?? "");
  return values.filter(isNew);
}

/**
 * The lowest values and the highest: a bound, a sorted list or a rounding that would spoil some value between them spoils
 * one of these. Then the values with signs that an application may take for more than text.
 */
function trialsOf(varied: readonly Varied[]): Trial[] {
  const trial = (share: number, pick: (each: Varied) => string | undefined): Trial => ({
    values: new Map(
      varied.flatMap((each) =>
        [pick(each)].flatMap((value) => (value === undefined ? [] : [[each.parts, value] as const])),
      ),
    ),
    window: { x: share, y: share, width: 1 - share, height: 1 - share },
  });
  const odd = new Map(varied.map((each) => [each, oddValuesOf(each)]));
  const length = Math.max(0, ...odd.values().map((values) => values.length));
  return [
    trial(1, (each) => valueAtIndex(each, sizeOf(each) - 1)),
    trial(0, (each) => valueAtIndex(each, 0)),
    ...Array.from({ length }, (_, at) => trial(0.5, (each) => odd.get(each)?.[at])),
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
      return [each.demonstrated, ...neighbours]
        .filter((other) => other !== values.get(each.name))
        .some((other) => grade(new Map(values).set(each.name, other), sources).verdict !== "fail");
    }),
  );
}

/** Plays a proposal with each trial, until one does not land as those before it predict. `more` are trials that a proof asked for. */
export async function tryProposal(
  { varied, variesWindow }: Proposal,
  more: readonly Trial[],
  { shipped, log, play }: Ground,
): Promise<{ fit: Fit } | { reason: string }> {
  const table = new SlotTable();
  const template = logTemplate(log, varied, table);
  const observations: Observation[] = [];
  let outcome: { fit: Fit } | { reason: string } = { reason: "It was not played." };
  for (const trial of [...trialsOf(varied), ...more]) {
    const values: Values = new Map(
      varied.map((each) => [each.name, trial.values.get(each.parts) ?? valueAtIndex(each, 0)]),
    );
    const start = startWith(parametersOf(varied), values, variesWindow ? trial.window : undefined);
    const tried = varied
      .map(({ name, spelling }) => JSON.stringify(spell(values.get(name) ?? "", spelling)))
      .join(", ");
    const played = await play(start, filledLog(template, table.slots, values), `the demonstration with ${tried}`);
    if ("trouble" in played)
      return { reason: `With ${tried}, the episode failed, so what it does is unknown. ${played.trouble}` };
    if (played.astray) return { reason: `With ${tried}, the steps went astray. ${played.astray}` };
    observations.push(observe(values, sourcesOf(shipped, start, played.end)));
    const fitted = fitTemplate(shipped, varied, observations);
    if ("miss" in fitted)
      return {
        reason: `With ${tried}, the result is not the demonstration's with those values. ${unmetIn(fitted.miss)}`,
      };
    const unchecked = uncheckedIn(fitted.fit, varied, observations);
    if (unchecked) return { reason: `No check tells one value of ${JSON.stringify(unchecked.stated)} from another.` };
    outcome = fitted;
  }
  return outcome;
}
