import type { FamilyResult } from "../../build-format/family";
import { counted } from "../../core/counted";
import { type Paint, printable, table } from "../terminal";

export function describeFamily(
  { variants, reason, parameters, dropped, samples }: FamilyResult,
  paint: Paint,
): string[] {
  const rows = [
    ...parameters.map(({ demonstrated, values, lowest, highest }) => [
      paint("green", "  varies"),
      printable(demonstrated),
      printable(`${counted(values, "value")}, from ${lowest} to ${highest}`),
    ]),
    ...dropped.map((each) => [paint("yellow", "  dropped"), printable(each.demonstrated), printable(each.reason)]),
  ];
  const [sample] = samples;
  if (reason !== undefined || !sample) return table(rows);
  return [
    paint("bold", `A family of ${variants.toLocaleString("en")} variants, proven on ${samples.length}`),
    ...table(rows),
    `  Variant ${sample.variant}: ${printable(sample.prompt)}`,
  ];
}
