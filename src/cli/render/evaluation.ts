import { counted } from "../../core/counted";
import type { EvalResult, FamilySummary, TaskSummary } from "../../evaluate/summary";
import { caveatsOf, intervalWords, labelOf, percent, scoreWords, unfairnessWords } from "../../evaluate/wording";
import { join } from "../../host/path";
import { type Paint, printable, table } from "../terminal";
import { describeLimitations } from "./limitations";

const row = (name: string, counts: EvalResult | FamilySummary | TaskSummary): string[] => [
  name,
  `${counts.passed}/${counts.episodes - counts.undecided}`,
  counts.rate === null ? "-" : percent(counts.rate),
  intervalWords(counts),
  scoreWords(counts.mean_score),
];

export function describeEvaluation(result: EvalResult, output: string, paint: Paint): string[] {
  const { tasks, families = [] } = result;
  const header = ["task", "passed", "rate", "95% interval", "score"].map((word) => paint("dim", word));
  const each = [
    ...families.map((family) => row(`${family.name} (${counted(family.variants, "variant")})`, family)),
    ...tasks.flatMap((task) => (task.variant === undefined ? [row(task.name, task)] : [])),
  ];
  const rows = [...each, ...(each.length > 1 ? [row("all", result)] : [])];
  const atK = Object.entries(result.pass_at_k).map(([k, rate]) => `pass@${k} ${percent(rate)}`);
  const unfair = tasks.flatMap((task) =>
    task.looks_unfair.map((each) => `${labelOf(task)} looks unfair. ${unfairnessWords(each)}`),
  );
  return [
    ...table([header, ...rows]),
    ...(atK.length > 1 ? [atK.join(", ")] : []),
    ...describeLimitations([...unfair, ...caveatsOf(result)], paint),
    `The report is ${printable(join(output, "report.html"))}.`,
  ];
}
