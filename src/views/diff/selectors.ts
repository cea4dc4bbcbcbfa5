import { isJsonObject, type Json } from "../../core/json";
import { canonicalNumeral, sameNumber } from "../numerals";
import { matchesSelector, textOf } from "../pointer/match";
import { type Condition, MAX_CONDITION_STEPS } from "../pointer/syntax";
import { isElement, isTagged, valueAt } from "../view";
import { identityFields } from "./identity";
import { isAddress, isCell, kindOf } from "./members";
import { isRunningText } from "./styled-text";

const MAX_VALUE_LENGTH = 160;
const MAX_CANDIDATES = 24;
const MAX_COMBINED = 3;
/** A subject that is asked about this often gets an index, so that many changes cost no more than linear time. */
const SCANS_BEFORE_INDEX = 2;
/** Among more look-alikes than this, a selector is not worth the search. */
const MAX_RIVALS = 2000;
/** Applications renumber and rewrite these as they please. */
const INCIDENTAL = /style|^class$|rsid|^xmlns|^xml:space$|paraId|textId/i;

const equals = (value: string) => ({ operator: "=", value }) as const;

function ownCondition(member: Json, field: string): Condition {
  if (isElement(member)) return { steps: [], attribute: field, ...equals(textOf(member.attributes[field]) ?? "") };
  return { field, ...equals((isJsonObject(member) ? textOf(member[field]) : "") ?? "") };
}

/** True statements about a member, from its own fields down to those of its near descendants. */
function* statementsAbout(member: Json): Generator<Condition> {
  const pending = [{ node: member, steps: [] as string[] }];
  for (const { node, steps } of pending) {
    const descend = (name: string, child: Json): void => {
      if (steps.length < MAX_CONDITION_STEPS && pending.length < 4 * MAX_CANDIDATES) {
        pending.push({ node: child, steps: [...steps, name] });
      }
    };
    if (isElement(node)) {
      if (isRunningText(node)) yield { steps, ...equals(textOf(node) ?? "") };
      for (const [attribute, value] of Object.entries(node.attributes)) {
        if (!INCIDENTAL.test(attribute)) yield { steps, attribute, ...equals(textOf(value) ?? "") };
      }
      for (const child of node.children) if (isElement(child)) descend(child.name, child);
    } else if (isJsonObject(node) && !isTagged(node)) {
      for (const [name, field] of Object.entries(node)) if (!Array.isArray(field)) descend(name, field);
    } else if (!Array.isArray(node) && (node !== null || steps.length === 0)) {
      const test = equals(textOf(node) ?? "");
      yield steps.length === 1 ? { field: steps[0] ?? "", ...test } : { steps, ...test };
    }
  }
}

/** The values of a member that a condition is tested against. */
function subjectsOf(member: Json, condition: Condition): (Json | undefined)[] {
  if ("field" in condition) return [valueAt(member, [condition.field])];
  const { steps, attribute } = condition;
  let reached = [member];
  for (const name of steps) {
    reached = reached.flatMap((node) =>
      isElement(node) ? node.children.filter((child) => kindOf(child) === name) : (valueAt(node, [name]) ?? []),
    );
  }
  return attribute === undefined ? reached : reached.map((node) => valueAt(node, ["attributes", attribute]));
}

/** Text says more to a reader than an attribute does, and words more than numbers. */
function weaknessOf(condition: Condition): number {
  const isNestedAttribute = "steps" in condition && condition.attribute !== undefined && condition.steps.length > 0;
  return (/\p{L}{2}/u.test(condition.value) ? 0 : 1) + (isNestedAttribute ? 2 : 0);
}

/** Finds selectors that single out members of one array. */
export class Selectors {
  private readonly scans = new Map<string, number>();
  private readonly indexes = new Map<string, Map<string, number[]>>();

  constructor(
    private readonly members: readonly Json[],
    private readonly primaryKey?: readonly string[],
  ) {}

  /**
   * Conditions that hold for this member alone, or undefined when only its index tells it apart. Those that also hold
   * for `counterpart`, the same member in the other view, come first: a pointer should not lean on what changed.
   */
  of(index: number, counterpart: Json | undefined): Condition[] | undefined {
    const member = this.members[index] ?? null;
    const named: Condition[] = isElement(member) ? [{ field: "name", ...equals(member.name) }] : [];
    const isStable = (condition: Condition): boolean =>
      counterpart === undefined || matchesSelector(counterpart, [condition], sameNumber);
    const isUnique = (conditions: Condition[]): boolean => this.matching(conditions)?.length === 1;

    const fields = this.primaryKey ?? identityFields([member]) ?? [];
    const identity = fields.map((field) => ownCondition(member, field));
    // A new record's serial number is an accident of the order in which things were done.
    const isSerial =
      counterpart === undefined && !isAddress(fields) && identity.some(({ value }) => /^\d+$/.test(value));
    const identified = identity.length > 0 && identity.every(isStable) && isUnique([...named, ...identity]);
    if (identified && !isSerial) return [...named, ...identity];
    if (isCell(member)) return undefined;
    if (named.length > 0 && !isSerial && isUnique(named)) return named;

    const statements = statementsAbout(member)
      .filter(({ value }) => value !== "" && value.length <= MAX_VALUE_LENGTH)
      .take(MAX_CANDIDATES)
      .toArray()
      .sort((left, right) => weaknessOf(left) - weaknessOf(right));
    for (const candidates of [statements.filter(isStable), statements]) {
      const single = candidates.find((condition) => isUnique([...named, condition]));
      const found = single ? [...named, single] : this.combine(named, candidates);
      if (found) return found;
    }
    return undefined;
  }

  private combine(named: Condition[], candidates: Condition[]): Condition[] | undefined {
    const chosen = [...named];
    let rivals = Number.POSITIVE_INFINITY;
    for (const condition of candidates) {
      const count = this.matching([...chosen, condition])?.length ?? rivals;
      if (count >= rivals) continue;
      chosen.push(condition);
      rivals = count;
      if (rivals === 1) return chosen;
      if (chosen.length - named.length === MAX_COMBINED) break;
    }
    return undefined;
  }

  /** The members for which every condition holds, or undefined when they would be too many to look through. */
  private matching(conditions: Condition[]): number[] | undefined {
    // The most lenient comparison, so that a pointer names one member with any tolerance of spelling.
    const holdsFor = (index: number): boolean => matchesSelector(this.members[index] ?? null, conditions, sameNumber);
    const [fewest = []] = conditions
      .map((each) => this.holders(each))
      .sort((left, right) => left.length - right.length);
    return fewest.length > MAX_RIVALS ? undefined : fewest.filter(holdsFor);
  }

  private holders(condition: Condition): number[] {
    const subject = "field" in condition ? condition.field : `${condition.steps.join("/")}@${condition.attribute}`;
    const wanted = canonicalNumeral(condition.value);
    let index = this.indexes.get(subject);
    if (!index) {
      const scans = (this.scans.get(subject) ?? 0) + 1;
      this.scans.set(subject, scans);
      index = this.scan(condition, scans > SCANS_BEFORE_INDEX ? undefined : wanted);
      if (scans > SCANS_BEFORE_INDEX) this.indexes.set(subject, index);
    }
    return index.get(wanted) ?? [];
  }

  /** The members by the value that they have for a condition's subject: for every value, or for `only` one. */
  private scan(condition: Condition, only: string | undefined): Map<string, number[]> {
    const index = new Map<string, number[]>();
    for (let at = 0; at < this.members.length; at++) {
      for (const subject of subjectsOf(this.members[at] ?? null, condition)) {
        const value = canonicalNumeral(textOf(subject) ?? "");
        if ((only ?? value) === value && index.get(value)?.at(-1) !== at) index.getOrInsert(value, []).push(at);
      }
    }
    return index;
  }
}
