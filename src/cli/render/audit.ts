import type { Audit } from "../../audit/schema";
import { type Paint, printable } from "../terminal";

export function describeAudit({ mutations, handled, survivors, note }: Audit, paint: Paint): string[] {
  return [
    `${paint("bold", "Audit:")} ${paint(survivors.length > 0 ? "yellow" : "green", `${handled} of ${mutations}`)} altered end states get the right verdict`,
    ...survivors.map(({ description }) => `  ${paint("yellow", "!")} ${printable(description)}`),
    ...(note ? [`  ${printable(note)}`] : []),
  ];
}
