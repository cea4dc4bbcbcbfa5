import type { Json } from "../../core/json";
import { findAll } from "../../views/pointer/resolve";
import { type Condition, formatPlace, selectorSegment } from "../../views/pointer/syntax";
import { type Fact, factsOf, isPairKey, kindCondition, pairKeyOf } from "../../views/tree/nodes";
import { partsOf } from "../../views/tree/parts";
import { isElement } from "../../views/view";
import { isSwitch } from "../signs";
import { isPassingSwitch } from "../study/asked-settings";
import { Allowances, type Guard } from "./allowances";
import type { GuardSources } from "./file-guard";
import { passingAll } from "./objections";

interface Pair {
  kind: Condition[];
  key: Fact;
  value: Fact;
}

/** The elements that are one named value, such as `<option name="wrap" value="true"/>`. */
function pairsIn(view: Json): Pair[] {
  return findAll(view, [{ type: "descend" }]).flatMap(({ value: node }) => {
    const facts = isElement(node) && pairKeyOf(node) && !node.children.some(isElement) ? factsOf(node) : [];
    const [key, value] = [
      facts.find(isPairKey),
      facts.find(({ name, isText }) => isText || /^val(?:ue)?$/i.test(name)),
    ];
    return key && value ? [{ kind: kindCondition(node), key, value }] : [];
  });
}

const anywhere = (kind: Condition[], ...conditions: (Condition | undefined)[]): string =>
  formatPlace([{ type: "descend" }, selectorSegment([...kind, ...conditions.filter((each) => each !== undefined)])]);

/** Guards the switches of an XML file of settings. Undefined when the task's own setting is no such pair. */
export function pairsGuard(file: string, sources: GuardSources): Guard | undefined {
  const { seed, rights, idles, requirements, scene } = sources;
  const homes = [...rights, ...idles].filter((home) => home.view(file).state === "file");
  const [seeded = [], ...runs] = [seed, ...homes].map((home) =>
    pairsIn(partsOf(home.view(file)).get("")?.view ?? null),
  );
  const edits = requirements
    .filter((requirement) => requirement.file === file)
    .flatMap((requirement) => requirement.edits);
  const edited = runs.flat().filter(({ key }) => edits.some(({ names }) => names.includes(key.value)));
  const [sample] = edited;
  const spelled = sample?.value.condition;
  if (!sample || !spelled) return undefined;

  const allowances = new Allowances();
  for (const { kind, key, value } of [...seeded, ...runs.flat()]) {
    const isEdited = edited.some((pair) => pair.key.value === key.value);

    const isInAll = [seeded, ...runs].every((pairs) =>
      pairs.some((pair) => pair.key.value === key.value && pair.value.value === value.value),
    );
    // What an application remembers tends to share a first word, and another route remembers other things.
    const [prefix = ""] = /^[A-Za-z][a-z]*/.exec(key.value) ?? [];
    if (!isEdited && key.condition && isPassingSwitch(prefix, scene.prompt)) {
      allowances.except.add(anywhere(kind, { ...key.condition, operator: "^=", value: prefix }));
    } else if (!isEdited && !isSwitch(value.value)) continue;
    else if (isEdited || isPassingSwitch(key.value, scene.prompt)) allowances.except.add(anywhere(kind, key.condition));
    else if (!isInAll) allowances.except.add(anywhere(kind, key.condition, value.condition));
  }
  const within = ["true", "false"].map((value) => anywhere(sample.kind, { ...spelled, value }));
  const guard = (): Guard => ({ kind: "unchanged", file, within, ...allowances.fields() });
  return passingAll(guard, allowances, homes, sources);
}
