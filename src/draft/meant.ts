import type { OpenChoice } from "./choices";
import type { Scene } from "./scene";
import type { Requirement } from "./study";
import { magnitudeOf } from "./values/numbers";

export interface Grounds {
  /** What is required while every prior stands. */
  requirements: readonly Requirement[];
  omitCount: number;
  /** Whether an omit probe left a document otherwise than a solution may, such as with too much changed. */
  spoilsDocument(omit: number): boolean;
  /** Whether a text is in a document or is a file's name, so that typing it may have served to find something. */
  isLookedUp(text: string): boolean;
}

/** The changes that a prior would free although they are the task, each with the reason to hold it. */
export function meantChanges(choices: readonly OpenChoice[], grounds: Grounds, { typed, hasOtherGoal }: Scene) {
  const { requirements, omitCount, spoilsDocument, isLookedUp } = grounds;
  const freed = choices.filter(({ held, change }) => !held && change);
  const meant = new Map<OpenChoice, string>();
  const hold = (some: readonly OpenChoice[], because: string): void => {
    for (const choice of some) meant.getOrInsert(choice, because);
  };

  const required = requirements
    .flatMap(({ values, replaced = [] }) => [...values, ...replaced])
    .flatMap((value) => typed.in(value));
  for (const [text, times] of Map.groupBy(typed.texts, (each) => each)) {
    const isNumber = magnitudeOf(text.replace(/[,$€£%]/g, "")) !== undefined;
    if (required.filter((each) => each === text).length >= (isNumber ? times.length : 1)) continue;
    const holding = (isWhole: boolean): OpenChoice[] =>
      freed.filter(({ change }) =>
        change?.values.some((value) => (!isWhole || value.length <= text.length + 8) && typed.in(value).includes(text)),
      );
    const [whole, partly] = [holding(true), isNumber ? [] : holding(false)];
    if (whole.length + partly.length > 0 && (isNumber || !isLookedUp(text)))
      hold(whole.length > 0 ? whole : partly, "it holds a typed value that is checked nowhere else");
  }

  if (hasOtherGoal) return meant;

  for (let omit = 0; omit < omitCount; omit++) {
    const isUndone = ({ change }: OpenChoice): boolean => change?.undoneIn.includes(omit) === true;
    const undone = freed.filter(isUndone);
    if (requirements.some(({ lostIn }) => lostIn.includes(omit)) || [...meant.keys()].some(isUndone)) continue;
    if (undone.length > 0 && !spoilsDocument(omit)) hold(undone, "it is the only effect of a group of steps");
  }

  const plain = freed.filter(({ change }) => change?.mayBeMeant);
  const remembered = plain.filter(({ kind }) => kind === "remembered");
  if (omitCount === 0 && !requirements.some(({ isInDocument }) => isInDocument))
    hold(remembered, "the task is about settings, and no omit probe shows that this is none of them");
  if (requirements.length + meant.size === 0) hold(plain, "the demonstration changed nothing else");
  return meant;
}
