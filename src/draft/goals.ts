import { type Check, fileChecksOf } from "../checks/task/check-schema";
import type { Goal } from "../checks/task/schema";
import { counted } from "../core/counted";
import { canonicalJson } from "../core/json";
import { basename } from "../host/path";
import { DCONF_PATH } from "../state/dconf-database";
import { slugOf } from "./choices";
import { type Scene, withTildeForHome } from "./scene";
import type { Drafted, Requirement } from "./study";

const MOST_PHRASES = 5;

const isPrompted = ({ values, isInDocument }: Requirement, { typed }: Scene): boolean =>
  isInDocument || values.some((value) => typed.in(value).length > 0);

/** Requirements that the same omit probes lost are one goal. */
function grouped(requirements: readonly Requirement[], scene: Scene): Requirement[][] {
  const groups = Map.groupBy(requirements, ({ lostIn }) => lostIn.join());
  // What every probe wrote comes with any of the steps, and must earn nothing alone.
  const unlost = groups.get("") ?? [];
  const [first] = [...groups].filter(([omits]) => omits !== "");
  const isIncidental = unlost.length > 1 && !unlost.some((each) => isPrompted(each, scene));
  if (first && (isIncidental || groups.size > 2)) {
    first[1].push(...unlost);
    groups.delete("");
  }
  return [...groups.values()];
}

function titleOf({ file, isInDocument }: Requirement): string {
  if (file === DCONF_PATH) return "The settings";
  if (basename(file).includes("*")) return `A new file ${file}`;
  return isInDocument && !file.startsWith(".") ? file : basename(file);
}

function inWords(requirements: readonly Requirement[]): string {
  const phrases = requirements.flatMap((each) => each.words.map((words) => ({ title: titleOf(each), words })));
  const told = Map.groupBy(phrases.slice(0, MOST_PHRASES), ({ title }) => title);
  const sentences = [...told].map(([title, all]) => `${title}: ${all.map(({ words }) => words).join("; ")}.`);
  const more = phrases.length - MOST_PHRASES;
  if (more > 0) sentences.push(`There ${more === 1 ? "is" : "are"} ${counted(more, "more change")}.`);
  return sentences.join(" ");
}

/** The task's flat list of checks, with ids such as `meeting-txt-1` and `meeting-txt-unchanged`, and its goals. */
export function checksAndGoals({ requirements, guards, scoreGuards }: Required<Drafted>, scene: Scene) {
  const counts = new Map<string, number>();
  const checks = new Map<string, Check>();
  const add = (check: Check, suffix: string): string[] => {
    const key = canonicalJson(check);
    if (checks.has(key)) return [];
    const stem = slugOf(fileChecksOf([check])[0]?.file ?? "") + suffix;
    const count = counts.set(stem, (counts.get(stem) ?? 0) + 1).get(stem) ?? 1;
    const id = suffix && count === 1 ? stem : `${stem}-${count}`;
    checks.set(key, JSON.parse(JSON.stringify({ id, ...check })));
    return [id];
  };
  const rankOf = (requirement: Requirement): number => (isPrompted(requirement, scene) ? 0 : 1);
  const goals = grouped(requirements, scene)
    .map((group) => ({
      description: withTildeForHome(inWords(group.toSorted((left, right) => rankOf(left) - rankOf(right))), scene),
      checks: group.flatMap((each) => each.checks).flatMap((check) => add(check, "")),
    }))
    .filter((goal) => goal.checks.length > 0)
    .map((goal, index): Goal => ({ id: `goal-${index + 1}`, ...goal }));
  for (const guard of [...(goals.length > 1 || scene.hasOtherGoal ? scoreGuards : []), ...guards])
    add(guard, "-unchanged");
  return { goals, checks: [...checks.values()] };
}
