import { type Check, fileChecksOf, type Goal } from "../checks/task/schema";
import { counted } from "../core/counted";
import { canonicalJson } from "../core/json";
import { basename } from "../host/path";
import { DCONF_PATH } from "../state/dconf-database";
import { slugOf } from "./choices";
import type { Scene } from "./scene";
import type { Drafted, Requirement } from "./study";

const MOST_PHRASES = 5;

/** Requirements that the same omit probes lost are one goal. */
function grouped(requirements: readonly Requirement[], { typed }: Scene): Requirement[][] {
  const groups = Map.groupBy(requirements, ({ lostIn }) => lostIn.join());
  const isIncidental = (group: Requirement[]): boolean =>
    group.length > 1 &&
    group.every(({ isInDocument, values }) => !isInDocument && values.every((value) => typed.in(value).length === 0));
  // What every probe wrote comes with any of the steps, and must earn nothing alone.
  const unlost = groups.get("") ?? [];
  const [first] = [...groups].filter(([omits]) => omits !== "");
  if (first && (isIncidental(unlost) || groups.size > 2)) {
    first[1].push(...unlost);
    groups.delete("");
  }
  return [...groups.values()];
}

function inWords(requirements: readonly Requirement[]): string {
  let room = MOST_PHRASES;
  const sentences = [...Map.groupBy(requirements, ({ file }) => file)].flatMap(([file, all]) => {
    const phrases = all.flatMap(({ words }) => words).slice(0, Math.max(room, 0));
    room -= all.flatMap(({ words }) => words).length;
    const name =
      file === DCONF_PATH
        ? "The settings"
        : basename(file).includes("*")
          ? `A new file ${file}`
          : all[0]?.isInDocument && !file.startsWith(".")
            ? file
            : basename(file);
    return phrases.length > 0 ? `${name}: ${phrases.join("; ")}.` : [];
  });
  return [
    ...sentences,
    ...(room < 0 ? [`There ${room === -1 ? "is" : "are"} ${counted(-room, "more change")}.`] : []),
  ].join(" ");
}

/** The task's flat list of checks, with ids such as `meeting-txt-1` and `meeting-txt-unchanged`, and its goals. */
export function checksAndGoals(
  { requirements, guards, scoreGuards }: Required<Drafted>,
  scene: Scene,
): { checks: Check[]; goals: Goal[] } {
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
  const isTyped = ({ values, isInDocument }: Requirement): boolean =>
    isInDocument || values.some((value) => scene.typed.in(value).length > 0);
  const goals = grouped(requirements, scene)
    .map((group) => ({
      description: inWords(group.toSorted((left, right) => Number(isTyped(right)) - Number(isTyped(left)))),
      checks: group.flatMap((each) => each.checks).flatMap((check) => add(check, "")),
    }))
    .filter((goal) => goal.checks.length > 0)
    .map((goal, index): Goal => ({ id: `goal-${index + 1}`, ...goal }));
  for (const guard of [...(goals.length > 1 ? scoreGuards : []), ...guards]) add(guard, "-unchanged");
  return { checks: [...checks.values()], goals };
}
