import { counted } from "../../core/counted";
import type { LogStep } from "../../driver/log/step";
import type { Group } from "./groups";
import { isWait, type Move, mayAct } from "./moves";
import { chordOf, elementOf, keysOf, natureOf, textsOf } from "./nature";

const LIMITS = { phrases: 4, texts: 3, characters: 40 };

function quoted(text: string): string {
  const characters = [...text];
  return `"${characters.length > LIMITS.characters ? `${characters.slice(0, LIMITS.characters).join("")}…` : text}"`;
}

function listed(phrases: readonly string[], limit: number, noun: string): string {
  const more = phrases.length - limit;
  const shown = more > 0 ? [...phrases.slice(0, limit), counted(more, `more ${noun}`)] : phrases;
  return new Intl.ListFormat("en-GB").format(shown);
}

function describeStep(step: LogStep): string {
  const [texts, keys, { name, role }] = [textsOf(step), keysOf(step), elementOf(step)];
  if (step.withheld) return "enter a password";
  if (texts.length > 0) return `type ${listed(texts.map(quoted), LIMITS.texts, "value")}`;
  if (keys) return `press ${keys.join("+")}`;
  if (step.operation === "closeWindow") return "close the window";
  const verb = step.operation === "drag" || step.operation === "scroll" ? step.operation : "click";
  if (step.operation !== verb && step.operation !== "performSecondaryAction") return "enter a value";
  return `${verb} ${name ? quoted(name) : role ? `the ${role}` : "in the window"}`;
}

function describeMove(move: Move): string[] {
  const outside = move.steps.filter((step) => !move.inDialog.includes(step) && !isWait(step));
  const items = outside.map(elementOf).flatMap(({ role = "", name }) => (name && /menu/.test(role) ? name : []));
  const title = move.inDialog.find(({ window }) => window?.title)?.window?.title;
  const choice = items.length > 0 && `choose ${quoted(items.join(" > "))}`;
  const opening = choice || `${describeStep(move.opener)}${move.usesMenu ? " to choose from a menu" : ""}`;
  if (move.inDialog.length === 0) return [opening];
  const entries = move.inDialog.filter((step) => textsOf(step).length > 0 || natureOf(step) === "switch");
  return [title ? `use the dialog ${quoted(title)}` : opening, ...entries.map(describeStep)];
}

/** A click tells something when the tree named what it hit, and it is not a way to something that is clicked next. */
function tellsSomething(move: Move, next: Move | undefined): boolean {
  if (move.steps.length > 1 || move.nature === "switch") return mayAct(move);
  if (move.opener.operation !== "click") return mayAct(move) && !/^(Tab|Return)$/.test(chordOf(move.opener) ?? "");
  const leadsOn = move.nature !== "command" && next?.opener.operation === "click" && !mayAct(next);
  return Boolean(elementOf(move.opener).name) && !leadsOn;
}

/** What a group of steps does, such as `Click "Twine" and press Delete`. */
export function describeGroup(group: Group): string {
  const telling = group.filter((move, at) => tellsSomething(move, group[at + 1]));
  const phrases = (telling.length > 0 ? telling : group.slice(-1)).flatMap(describeMove);
  const sentence = listed([...new Set(phrases)], LIMITS.phrases, "step");
  return sentence.charAt(0).toUpperCase() + sentence.slice(1);
}
