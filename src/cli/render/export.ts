import type { Evidence } from "../../core/evidence";
import { shellQuote } from "../../core/shell-quote";
import type { ExportResult } from "../../export/export-capture";
import { listed } from "../../export/wording";
import { type Paint, printable, table } from "../terminal";
import { describeAudit } from "./audit";
import { describeLimitations } from "./limitations";

const NAMES_IN_A_ROW = 4;

export function describeExport(evidence: Evidence<ExportResult>, output: string, paint: Paint): string[] {
  const result = evidence.normalized_result;
  const { install, tasks } = result;
  const facts: [string, readonly string[]][] = [
    ["Installs", [...install.apt, ...(install.download ? [install.download.to] : [])]],
    [
      "Owns",
      [...result.owned_paths.map((path) => `~/${path}`), ...result.dconf_subtrees.map((subtree) => `dconf ${subtree}`)],
    ],
    ["Seeds", result.seed_files],
    ["Cleans", result.cleaned_files],
    ["Withholds", result.withheld_files],
    ["Leaves out", result.transient_files.map(({ path, kind }) => `${path} (${kind.replace("_", " ")})`)],
  ];
  const rows = facts
    .filter(([, items]) => items.length > 0)
    .map(([label, items]) => [paint("dim", label), printable(listed(items, NAMES_IN_A_ROW))]);
  const [first] = tasks;
  const next = `rea run ${shellQuote(output)}${first && tasks.length > 1 ? ` --task ${first.name}` : ""}`;
  return [
    `${paint("green", "Exported")} ${paint("bold", result.environment_name)} to ${printable(output)} (${result.target})`,
    "",
    ...table(rows),
    "",
    ...tasks.flatMap(({ name, audit, variants }) => [
      `${paint("bold", `Task ${name}`)} fails on the seed and passes at ${printable(result.end_checkpoint)}`,
      ...(variants
        ? [
            `It is a family of ${variants.count.toLocaleString("en")} variants, with ${variants.written} written as plain tasks.`,
          ]
        : []),
      ...describeAudit(audit, paint),
      "",
    ]),
    ...describeLimitations(evidence.limitations, paint),
    "",
    `Next: ${paint("cyan", printable(next))}`,
  ];
}
