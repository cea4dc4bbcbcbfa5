import { fileChecksOf, treePathOf } from "../../checks/task/check-schema";
import type { Task } from "../../checks/task/schema";
import type { ViewSource } from "../../checks/view-source";
import { DCONF_PATH } from "../../state/dconf-database";
import { defaultChoices } from "../../state/dconf-defaults";
import { parsePlace } from "../../views/pointer/syntax";
import { departuresOf } from "../probes/departures";
import { textsIn } from "./seed-study";

/** dconf stores no default, so no home shows one. */
function dconfDefaults(task: Task): string[] {
  return fileChecksOf(task.checks).flatMap((check) => {
    if (check.file !== DCONF_PATH || !("pointer" in check)) return [];
    const [, group = "", key] = parsePlace(check.pointer).map((each) => (each.type === "key" ? each.key : ""));
    return defaultChoices([group]).flatMap((each) => (each.group === group && each.key === key ? each.value : []));
  });
}

/**
 * What the checked files hold in place of the demonstration's values, in homes where the task was not done. A variant that
 * asked for one of these, such as a setting's default, would ask for nothing.
 */
export function undoneValues(task: Task, demonstrated: ViewSource, undone: readonly ViewSource[]): string[] {
  const checked = fileChecksOf(task.checks).flatMap(({ kind, file }) => (kind === "unchanged" ? [] : treePathOf(file)));
  const isChecked = (path: string) =>
    checked.some((file) => file === path || (file.includes("*") && new Bun.Glob(file).match(path)));
  const narrowed = (home: ViewSource): ViewSource => ({
    view: (path) => home.view(path),
    list: (folder) => ({ paths: home.list(folder).paths.filter(isChecked) }),
  });
  const found = undone.flatMap((home) =>
    [...departuresOf(narrowed(demonstrated), narrowed(home)).values()].flatMap(({ difference }) =>
      textsIn(difference?.after ?? null),
    ),
  );
  return [...found, ...dconfDefaults(task)];
}
