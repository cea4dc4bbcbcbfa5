import type { Json } from "../core/json";
import { identityFields } from "../views/diff/identity";
import { localName } from "../views/formats/office/elements";
import { joinedText } from "../views/joined-text";
import { numeralOf, sameAsAsked } from "../views/numerals";
import { matchesSelector } from "../views/pointer/match";
import { findAll } from "../views/pointer/resolve";
import { type Condition, keySegment, type Segment, selectorSegment } from "../views/pointer/syntax";
import { type Fact, factsOf, isFormulaFact, isParagraph, kindCondition, kindOf, membersAt } from "../views/tree/nodes";
import { startsWith } from "../views/tree/paths";
import { holdsRandomId } from "../views/tree/values";
import { isElement, type Path, valueAt } from "../views/view";
import type { Prompt } from "./prompt/prompt";
import { holdsTime, isCountedName, isIdName, isSwitch, signWords } from "./signs";

const LONGEST_NAMING_VALUE = 200;
const CANDIDATES_TRIED = 10;

/** A name should find its record whatever the format, so float noise must not be all that tells two records apart. */
const sameInAnyFormat = sameAsAsked(() => "untyped");

export const countMatching = (members: readonly Json[], conditions: readonly Condition[]): number =>
  members.filter((member) => matchesSelector(member, conditions, sameInAnyFormat)).length;

/** The attributes that give a cell its place in a grid, which are content and not an id. */
export function gridConditions(member: Json, siblings: readonly Json[]): Condition[] {
  const fields = identityFields(siblings.filter((sibling) => kindOf(sibling) === kindOf(member))) ?? [];
  if (fields.length < 2 && localName(fields[0] ?? "") !== "r") return [];
  return factsOf(member).flatMap((fact) =>
    fact.names.length === 1 && fields.includes(fact.name) && fact.condition ? [fact.condition] : [],
  );
}

/** Lower is a better way to say which record is meant. Undefined for a value that cannot say it. */
function rankOf(fact: Fact, prompt: Prompt): number | undefined {
  const { name, value } = fact;
  if (value === "" || value.length > LONGEST_NAMING_VALUE || value.includes("\n")) return undefined;
  if (signWords(name, "time").length > 0 || signWords(name, "view").length > 0) return undefined;
  if (isFormulaFact(fact)) return undefined;
  const isNumber = numeralOf(value) !== undefined;
  if (!isNumber && !isIdName(name) && prompt.states(value)) return 0;
  if (isIdName(name) || holdsRandomId(value)) return 6;
  if (isCountedName(value) || isSwitch(value)) return 7;
  if (isNumber || holdsTime(value)) return signWords(name, "geometry").length > 0 ? 8 : 5;
  if (/^(?:name|title|label|key|path|summary)$/i.test(localName(name)) && fact.names.length === 1) return 1;
  return fact.isText ? 2 : fact.names.length === 1 ? 3 : 4;
}

/** A record whose text lies too deep for a selector's steps still has it as its joined text. */
function wholeTextOf(member: Json): Fact[] {
  const value = isElement(member) && !isParagraph(member) && member.children.some(isElement) ? joinedText(member) : "";
  const condition: Condition = { steps: [], operator: "=", value };
  return /\p{L}/u.test(value) && value.length < 60
    ? [{ path: ["children"], names: [], name: "", value, isText: true, condition }]
    : [];
}

/** A file's path changes with the home that it is in, so only its last name is used. */
export function portable(condition: Condition): Condition {
  const [, name] =
    /(?:^|[=\s'"])(?:file:\/\/)?\/(?:home|root|tmp|var|srv|mnt|media)\b.*(\/[^/]+)$/.exec(condition.value) ?? [];
  return name ? { ...condition, operator: "*=", value: name } : condition;
}

export interface Naming {
  prompt: Prompt;
  /** Other versions of the view, in which a name should find the same record. */
  others: readonly Json[];
}

/** Sets of conditions that could name a member, best first. Values at or below `avoid` are what is being judged. */
function* candidatesFor(member: Json, siblings: readonly Json[], prompt: Prompt, avoid?: Path): Generator<Condition[]> {
  const grid = gridConditions(member, siblings);
  if (grid.length > 0) yield grid;
  if (kindOf(member) !== "") yield [];
  const ranked = [...factsOf(member), ...wholeTextOf(member)]
    .filter(
      (fact) =>
        !avoid ||
        !(
          startsWith(fact.path, avoid) ||
          (fact.isText && startsWith(avoid, fact.path) && !avoid.includes("attributes"))
        ),
    )
    .flatMap((fact) => {
      const rank = rankOf(fact, prompt);
      return fact.condition && rank !== undefined ? [{ rank, condition: portable(fact.condition) }] : [];
    })
    .sort((left, right) => left.rank - right.rank);
  for (const tier of [ranked.filter(({ rank }) => rank < 6), ranked.filter(({ rank }) => rank === 6 || rank === 7)]) {
    const conditions = tier.slice(0, CANDIDATES_TRIED).map(({ condition }) => condition);
    for (const condition of conditions) yield [condition];
    for (const [at, first] of conditions.entries())
      for (const second of conditions.slice(at + 1)) yield [first, second];
  }
}

/** Conditions that pick one member out of its siblings and out of each of `otherArrays`. Undefined when none do. */
export function nameMember(
  siblings: readonly Json[],
  index: number,
  otherArrays: readonly (readonly Json[])[],
  prompt: Prompt,
  avoid?: Path,
): Condition[] | undefined {
  const member = siblings[index] ?? null;
  for (const candidate of candidatesFor(member, siblings, prompt, avoid)) {
    const conditions = [...kindCondition(member), ...candidate];
    if ([siblings, ...otherArrays].every((members) => countMatching(members, conditions) === 1)) return conditions;
  }
  return undefined;
}

/**
 * The way to a node, with each record on it named by content. A position stands in only where no content tells the
 * record apart in every version, as for a cell whose own value is the change.
 */
export function locate(view: Json, path: Path, { prompt, others }: Naming): Segment[] {
  const segments: Segment[] = [];
  let reached = others;
  for (const [depth, step] of path.entries()) {
    let segment = keySegment(step);
    if (typeof step === "number") {
      const siblings = membersAt(view, path.slice(0, depth));
      const arrays = reached.filter((node) => Array.isArray(node));
      const rest = path.slice(depth + 1);
      const avoid = rest.length > 0 && !Array.isArray(valueAt(view, path)) ? rest : undefined;
      const kind = kindOf(siblings[step]);
      const holdingKind = arrays.filter((members) => members.some((member) => kindOf(member) === kind));
      const conditions = nameMember(siblings, step, holdingKind, prompt, avoid);
      if (conditions) segment = selectorSegment(conditions);
    }
    segments.push(segment);
    reached = reached.flatMap((node) => findAll(node, [segment], sameInAnyFormat).map(({ value }) => value));
  }
  return segments;
}

/** The members of the array that `segments` reach in a view. */
export function membersReached(view: Json | undefined, segments: readonly Segment[]): Json[] {
  return findAll(view ?? null, segments, sameInAnyFormat).flatMap(({ path }) => membersAt(view, path));
}
