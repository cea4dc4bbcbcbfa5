import type { Audit } from "../../audit/schema";
import { type Paint, printable } from "../terminal";

const SHOWN_SURVIVORS = 8;

export function describeAudit(audit: Audit, paint: Paint): string[] {
  const { mutations, handled, complete, survivors, unreadable = [], note } = audit;
  const count = paint(survivors.length > 0 ? "yellow" : "green", `${handled} of ${mutations}`);
  const more = mutations - handled - SHOWN_SURVIVORS;
  const findings = [
    ...survivors.slice(0, SHOWN_SURVIVORS).map(({ description }) => description),
    ...unreadable.map(({ file, reason }) => `${file} cannot be read: ${reason}`),
  ];
  return [
    `${paint("bold", "Audit:")} ${count} altered end states get the right verdict${complete === false && mutations > 0 ? " (a sample)" : ""}`,
    ...findings.map((sentence) => `  ${paint("yellow", "!")} ${printable(sentence)}`),
    ...(more > 0 ? [`  and ${more} more. Hold these places with a check, or list them in the task's "freed".`] : []),
    ...(note ? [`  ${printable(note)}`] : []),
  ];
}
