import { counted } from "../../core/counted";
import { isJsonObject, type Json } from "../../core/json";
import { layoutOf } from "../../views/formats/table";
import { joinedText } from "../../views/joined-text";
import { numeralOf, type SameNumeral, sameNumber } from "../../views/numerals";
import { matchesSelector, textOf, withinTolerance } from "../../views/pointer/match";
import { type Found, findAll, resolvePointer } from "../../views/pointer/resolve";
import { formatPointer, parsePlace, parsePointer, parseSelector, type Segment } from "../../views/pointer/syntax";
import { type Document, type Format, isElement, isTagged, type Path, valueAt, type XmlNode } from "../../views/view";
import { addressedView, formatOfView } from "../addressed-view";
import { isSameAnswer } from "../answers";
import { type CheckOutcome, Obstacle, outcome } from "../result";
import { mergeRuns } from "../sameness/joined-runs";
import type { CheckOf } from "../task/check-schema";
import { show } from "../wording";
import { collapseWhitespace, equalValues, folded, isInBound, sameNumeralIn } from "./compare";

/** Why no content could ever be at this step below the node. Such a pointer would prove any absence. */
function misfitOf(node: Json | undefined, step: Segment | undefined, format: Format): string | undefined {
  if (layoutOf(format) !== "json" && isElement(node)) return "an element holds only name, attributes and children";
  if (!Array.isArray(node) || step?.type !== "key") return undefined;
  // In JSON the array may have been an object, so only a would-be wildcard is surely a mistake.
  const fits = layoutOf(format) === "json" ? !/^\*+$/.test(step.key) : /^(?:[0-9]+|-)$/.test(step.key);
  return fits ? undefined : "an array takes an index or a selector";
}

/** The one value at a pointer, or where the way to it ends. */
function lookUp(view: Json, format: Format, segments: Segment[], same: SameNumeral): Found | { absence: string } {
  const resolution = resolvePointer(view, segments, same);
  if (resolution.state === "found") return resolution;
  const upTo = formatPointer(segments.slice(0, resolution.depth + 1));
  if (resolution.state === "absent") {
    const [last] = findAll(view, segments.slice(0, resolution.depth), same);
    const misfit = misfitOf(last?.value, segments[resolution.depth], format);
    if (misfit) throw new Obstacle("fail", `nothing can be at ${upTo}: ${misfit}`);
    return { absence: `nothing at ${upTo}` };
  }
  throw new Obstacle("fail", `${resolution.count} members match ${upTo}, where one at most may`);
}

function textWithAttribute(node: XmlNode, attribute: string): string {
  if (!isElement(node)) return joinedText(node);
  const held = node.attributes[attribute];
  const own = typeof held === "string" ? held : "";
  if (node.children.length === 0) return own || joinedText(node);
  return own + node.children.map((child) => textWithAttribute(child, attribute)).join("");
}

function checkText(check: CheckOf<"text_equals">, value: Json): CheckOutcome {
  const { text_attribute, tolerance } = check;
  const text = text_attribute && isElement(value) ? textWithAttribute(value, text_attribute) : textOf(value);
  if (text === undefined) return outcome(false, `${show(value)}, which has no text`);
  if (check.as_answer) return outcome(isSameAnswer(text, check.value), show(text));
  const [found, wanted] = [folded(text, check), folded(check.value, check)];
  if (check.kind === "text_contains") return outcome(found.includes(wanted), show(text));
  const isSameNumber = tolerance !== undefined && withinTolerance(collapseWhitespace(text), check.value, tolerance);
  return outcome(found === wanted || isSameNumber, show(text));
}

function checkValue(check: CheckOf<"value_equals">, { value, path }: Found, same: SameNumeral): CheckOutcome {
  const asNumber = check.tolerance !== undefined && isElement(value) && numeralOf(check.value) !== undefined;
  const found = asNumber ? collapseWhitespace(joinedText(value)) : value;
  if (equalValues(found, check.value, check, same, path)) return outcome(true, show(found));
  const hint = sameNumber(found, check.value) ? ' (the same number: "tolerance": 0 would accept it)' : "";
  return outcome(false, show(found) + hint);
}

export function checkPointer(
  check: CheckOf<"value_equals" | "value_absent" | "text_equals">,
  document: Document,
): CheckOutcome {
  const segments = parsePointer(check.pointer);
  const view = addressedView(document, check.file, segments, check.tolerance);
  const same = sameNumeralIn(formatOfView(document, view), view, check.tolerance);
  const reached = lookUp(view, document.format, segments, same);
  if ("absence" in reached) return outcome(check.kind === "value_absent", reached.absence);
  if (check.kind === "value_absent") return outcome(false, show(reached.value));
  return check.kind === "value_equals" ? checkValue(check, reached, same) : checkText(check, reached.value);
}

/** An element's children count as they would had the application not split its runs. */
function membersOf(view: Json, { path, value }: Found): Json[] | undefined {
  const isRuns = path.at(-1) === "children" && isElement(valueAt(view, path.slice(0, -1)));
  if (Array.isArray(value)) return isRuns ? mergeRuns(value as XmlNode[])[0] : value;
  return isJsonObject(value) && !isElement(value) && !isTagged(value) ? Object.values(value) : undefined;
}

interface Collection {
  members: Json[];
  path: Path;
}

function collectionsReached(view: Json, format: Format, segments: Segment[], same: SameNumeral): Collection[] {
  if (segments.some((segment) => segment.type === "glob" || segment.type === "descend")) {
    return findAll(view, segments, same).flatMap((found) => {
      const members = membersOf(view, found);
      return members ? [{ members, path: found.path }] : [];
    });
  }
  const reached = lookUp(view, format, segments, same);
  if ("absence" in reached) return [];
  const members = isElement(reached.value) ? mergeRuns(reached.value.children)[0] : membersOf(view, reached);
  if (members) return [{ members, path: reached.path }];
  throw new Obstacle("fail", `${show(reached.value)}, which has no members`);
}

export function checkMemberCount(check: CheckOf<"member_count">, document: Document): CheckOutcome {
  const segments = parsePlace(check.pointer);
  const view = addressedView(document, check.file, segments, check.tolerance);
  const same = sameNumeralIn(formatOfView(document, view), view, check.tolerance);
  const [matching, after, before] = [check.matching, check.after, check.before].map((selector) => {
    const conditions = selector === undefined ? undefined : parseSelector(selector);
    return conditions && ((path: Path) => (member: Json) => matchesSelector(member, conditions, same, path));
  });
  const collections = collectionsReached(view, document.format, segments, same);
  for (const [selector, matches] of [
    [check.after, after],
    [check.before, before],
  ] as const) {
    if (matches && !collections.some(({ members, path }) => members.some(matches(path)))) {
      return outcome(false, `no member matches ${selector}`);
    }
  }
  let count = 0;
  for (const { members, path } of collections) {
    const start = after ? members.findIndex(after(path)) + 1 : 0;
    const end = before ? members.findLastIndex(before(path)) : members.length;
    if ((after && start === 0) || end <= start) continue;
    count += matching ? members.slice(start, end).filter(matching(path)).length : end - start;
  }
  return outcome(isInBound(count, check), collections.length > 0 ? counted(count, "such member") : "nothing there");
}
