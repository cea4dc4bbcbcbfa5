import { gradeViews } from "../checks/grade";
import { type Check, type Held, isGroup } from "../checks/task/check-schema";
import type { Task } from "../checks/task/schema";
import type { ViewSource } from "../checks/view-source";
import type { Ending } from "../core/ending";

/** A check as it would be with these choices freed. A check of nothing but a freed setting always passes. */
function loosened(check: Check, freed: readonly Held[]): Check {
  if (isGroup(check)) return { ...check, checks: check.checks.map((inner) => loosened(inner, freed)) };
  const own = freed.filter(({ file }) => file === check.file);
  const setting = "pointer" in check ? check.pointer : "within" in check ? check.within?.[0] : undefined;
  if (own.some(({ as, places }) => as === "except" && places.some((place) => place === setting)))
    return { id: check.id, kind: "all_of", checks: [] };
  if (check.kind !== "matches") return check;
  const open = { ...check };
  for (const { as, places } of own) open[as] = [...(open[as] ?? []), ...places];
  return open;
}

/**
 * The fewest held choices without which a failing home would pass, and none where it fails for more than those. A choice
 * that is all that a goal asks is the task itself: freeing it would let the seed meet that goal.
 */
export function choicesInTheWay(
  task: Task,
  sources: { home: ViewSource; seed: ViewSource; ending?: Ending | undefined },
): Held[] {
  const gradeOf = (freed: readonly Held[], home: ViewSource) =>
    gradeViews({ ...task, checks: task.checks.map((check) => loosened(check, freed)) }, { ...sources, home });
  const passes = (freed: readonly Held[]): boolean => gradeOf(freed, sources.home).verdict === "pass";
  let needed = task.held ?? [];
  if (!passes(needed)) return [];
  for (const choice of needed.toReversed()) {
    const fewer = needed.filter((other) => other !== choice);
    if (passes(fewer)) needed = fewer;
  }
  const { verdict, goals } = gradeOf(needed, sources.seed);
  return verdict === "pass" || goals.some((goal) => goal.verdict === "pass") ? [] : needed;
}
