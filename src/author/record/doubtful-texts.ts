// In a terminal, and in an application without an accessibility tree, only the person knows whether a text was a password.

import { counted } from "../../core/counted";
import type { Job } from "../../core/progress";
import type { LogStep } from "../../driver/log/step";
import { BACKSPACE, corrected } from "../../driver/recorder/typed-text";
import type { TerminalInput } from "./terminal-input";

/** The steps of one text. It has several where BackSpace was pressed in it. */
type Text = [LogStep, ...LogStep[]];

function doubtfulTexts(steps: readonly LogStep[]): Text[] {
  const texts: Text[] = [];
  for (const [at, step] of steps.entries()) {
    if (!step.maybePassword) continue;
    const before = steps[at - 1];
    if (before?.maybePassword && before.window?.number === step.window?.number) texts.at(-1)?.push(step);
    else texts.push([step]);
  }
  return texts;
}

const lengthOf = (text: Text): number =>
  [...corrected(text.flatMap(({ input }) => (typeof input.text === "string" ? [...input.text] : BACKSPACE)))].length;

/** The text itself is not shown, since it may be a password. */
function questionAbout(texts: readonly Text[]): string {
  const lines = texts.map(
    (text, at) => `  ${at + 1}. ${counted(lengthOf(text), "character")} in ${JSON.stringify(text[0].window?.title)}`,
  );
  return [
    "The application does not say whether these texts went to a password field:",
    ...lines,
    "Type the number of each that is a password, to keep it out of the bundle. If none is, press Enter.",
  ].join("\n");
}

/** A password that was erased again leaves no step. */
function withheld(text: Text): LogStep[] {
  const [first] = text;
  const { written, writtenAfterMs } = text.at(-1) ?? first;
  const step = { ...first, input: { app: first.input.app }, withheld: ["text"], written, writtenAfterMs };
  return lengthOf(text) > 0 ? [step] : [];
}

function judged(steps: readonly LogStep[], passwords: readonly Text[]): LogStep[] {
  return steps
    .flatMap((step) => {
      const password = passwords.find((text) => text.includes(step));
      if (!password) return step;
      return step === password[0] ? withheld(password) : [];
    })
    .map(({ maybePassword: _, ...step }) => step);
}

/** Asks the person, and withholds what they name. With nobody to ask, the marks stay for the build to report. */
export async function withDoubtsJudged(
  steps: readonly LogStep[],
  terminal: Pick<TerminalInput, "isAttended" | "answer">,
  job: Job,
): Promise<readonly LogStep[]> {
  const texts = doubtfulTexts(steps);
  if (texts.length === 0 || !terminal.isAttended) return steps;
  const ask = () => job.progress({ phase: "record", message: questionAbout(texts), event: { kind: "texts_in_doubt" } });
  for (;;) {
    const answer = await terminal.answer(ask, job.signal);
    if (answer === undefined) return steps;
    const named = (answer.match(/[^\s,]+/g) ?? []).map((word) => texts[Number(word) - 1]);
    if (named.every((text) => text !== undefined)) return judged(steps, named);
  }
}
