import type { EvalResult, TaskSummary } from "../../evaluate/summary";
import { caveatsOf, intervalWords, percent, scoreWords, unfairnessWords } from "../../evaluate/wording";
import { join } from "../../host/path";
import { type Paint, printable, table } from "../terminal";
import { describeLimitations } from "./witness";

const row = (name: string, counts: EvalResult | TaskSummary): string[] => [
  name,
  `${counts.passed}/${counts.episodes - counts.undecided}`,
  counts.rate === null ? "-" : percent(counts.rate),
  intervalWords(counts),
  scoreWords(counts.mean_score),
];

export function describeEvaluation(result: EvalResult, output: string, paint: Paint): string[] {
  const { tasks } = result;
  const header = ["task", "passed", "rate", "95% interval", "score"].map((word) => paint("dim", word));
  const rows = [...tasks.map((task) => row(task.name, task)), ...(tasks.length > 1 ? [row("all", result)] : [])];
  const atK = Object.entries(result.pass_at_k).map(([k, rate]) => `pass@${k} ${percent(rate)}`);
  const unfair = tasks.flatMap(({ name, looks_unfair }) =>
    looks_unfair.map((each) => `${name} looks unfair. ${unfairnessWords(each)}`),
  );
  return [
    ...table([header, ...rows]),
    ...(atK.length > 1 ? [atK.join(", ")] : []),
    ...describeLimitations([...unfair, ...caveatsOf(result)], paint),
    `The report is ${printable(join(output, "report.html"))}.`,
  ];
}
