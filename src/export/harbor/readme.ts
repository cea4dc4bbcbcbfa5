import { shellQuote } from "../../core/shell-quote";
import type { BundleContents } from "../target";
import { taskSlug } from "../tasks/read-tasks";
import { markdownCode, markdownText } from "../wording";

function section(title: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`## ${title}`, "", ...items.map((item) => `- ${item}`), ""] : [];
}

export function readme(contents: BundleContents, baseImage: string, image: string | undefined): string {
  const { plan, origin, tasks, leftOut, limitations } = contents;
  return [
    `# Harbor tasks in ${markdownText(plan.title)}`,
    "",
    `Exported by rea from the capture ${markdownCode(origin.evidence_id)}, for a container built on ${markdownCode(baseImage)}.`,
    "The seed is real data, and it is part of the image: whoever can pull the image can read it.",
    "",
    "```sh",
    ...(image === undefined ? [] : [`docker build -t ${shellQuote(image)} image`]),
    "harbor run -p tasks -a nop     # every reward is 0",
    "harbor run -p tasks -a oracle  # every task that has a solution/ gets 1",
    "```",
    "",
    ...section(
      "Tasks",
      tasks.map((task) => `${markdownCode(`tasks/${taskSlug(task)}`)}: ${markdownText(task.prompt)}`),
    ),
    ...section(
      "Not seeded",
      leftOut.unseeded.map(({ path }) => markdownCode(`~/${path}`)),
    ),
    ...section("Keep in mind", limitations.map(markdownText)),
  ].join("\n");
}
