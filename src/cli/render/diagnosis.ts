import type { Diagnosis, Readiness } from "../../doctor/doctor";
import { type Paint, printable, table } from "../terminal";

const STYLES = { ok: "green", ready: "green", unknown: "dim", limited: "yellow", gap: "red", blocked: "red" } as const;

export function describeDiagnosis({ findings, commands, install }: Diagnosis, paint: Paint): string[] {
  const label = (status: keyof typeof STYLES): string => `  ${paint(STYLES[status], status)}`;
  const findingRows = findings.flatMap((finding) => [
    [label(finding.status), finding.name, printable(finding.detail)],
    ...(finding.status === "gap" ? [["", "", paint("cyan", `$ ${finding.fix}`)]] : []),
  ]);
  const remark = ({ status, lacks, limits }: Readiness): string => {
    if (status !== "blocked") return limits.join("; ");
    const gaps = findings.filter(({ id, status }) => lacks.includes(id) && status === "gap");
    return `needs: ${gaps.map(({ name }) => name).join("; ")}`;
  };
  const commandRows = Map.groupBy(commands, remark)
    .entries()
    .flatMap(([text, alike]) => [
      [label(alike[0]?.status ?? "ready"), alike.map(({ command }) => command).join(", ")],
      ...(text ? [["", paint("dim", text)]] : []),
    ]);
  return [
    paint("bold", "This machine"),
    ...table(findingRows),
    "",
    paint("bold", "Commands"),
    ...table([...commandRows]),
    ...(install ? ["", "To install all that is missing:", `  ${install}`] : []),
  ];
}
