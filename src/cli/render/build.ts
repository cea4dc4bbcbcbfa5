import { RECORDED_STAGE } from "../../author/record/recorded";
import type { BuildResult, RecipeBuild } from "../../build-format/build";
import { shellQuote } from "../../core/shell-quote";
import { join, relative } from "../../host/path";
import { type Paint, printable, printableLines, table } from "../terminal";
import { describeFamily } from "./family";
import { describeLimitations } from "./limitations";
import { describeOutcome, describeStages } from "./witness";

function shortPath(folder: string, name: string): string {
  const near = relative(process.cwd(), join(folder, name));
  return near.startsWith("..") ? join(folder, name) : near;
}

function describeRecipe(build: RecipeBuild, paint: Paint): string[] {
  const { folder, files, witness, error } = build;
  const places = { Task: files.task, Bundle: files.bundle, Report: build.steps.length > 0 ? "report.html" : null };
  const rows = Object.entries(places).flatMap(([label, name]) =>
    name ? [[label, printable(shortPath(folder, name))]] : [],
  );
  return [
    "",
    paint("bold", printable(witness ? `${build.name}: ${witness.task.prompt}` : build.name)),
    ...(witness ? describeStages(witness, paint) : []),
    ...(build.family ? describeFamily(build.family, paint) : []),
    ...(error
      ? [`${paint("red", `error (${error.code}):`)} ${printableLines(`${error.message}\n${error.remediation}`)}`]
      : []),
    ...describeLimitations(build.limitations, paint),
    ...table(rows),
  ];
}

function nextStep({ folder, recipe, files, outcome, witness }: RecipeBuild, paint: Paint): string[] {
  const quoted = (name: string, within = folder): string => printable(shellQuote(shortPath(within, name)));
  // The task was drafted from the replay, so bending it to the recording would leave an oracle that does something else.
  if (files.witness && witness?.stages.some(({ name, status }) => name === RECORDED_STAGE && status === "broken")) {
    const own = paint("cyan", quoted(join(RECORDED_STAGE, "after.png"), recipe));
    const replayed = paint("cyan", quoted(join(files.witness, "solution/after.png")));
    return [`Next: your own result fails the task. Compare ${own} with ${replayed}, and record again if they differ.`];
  }
  if (outcome === "broken" && files.task)
    return [`Next: edit ${paint("cyan", quoted(files.task))} and build again, or pass --learn-from-examples.`];
  return files.bundle ? [`Next: ${paint("cyan", `rea run ${quoted(files.bundle)} --show`)}`] : [];
}

export function describeBuild({ recipes }: BuildResult, paint: Paint): string[] {
  return [
    ...recipes.flatMap((build) => describeRecipe(build, paint)),
    "",
    ...recipes.map(({ outcome, name }) => describeOutcome(outcome, name, paint)),
    ...(recipes.length === 1 ? recipes.flatMap((build) => nextStep(build, paint)) : []),
  ];
}
