import type { Plan } from "../../bundle/plan-schema";
import { VERSION } from "../../core/version";
import type { BundleContents } from "../target";
import { markdownCode, markdownText, oneLine } from "../wording";

const LISTED_AT_MOST = 200;
const NEEDS_REA = `**The machine that runs \`agent-env\` needs rea ${VERSION} or later**, on \`PATH\` or named by \`REA_COMMAND\`. Each task's \`verify.py\` grades with it, and gives no score without it.`;

function section(title: string, introduction: string, items: readonly string[]): string[] {
  if (items.length === 0) return [];
  const more = items.length - LISTED_AT_MOST;
  const bullets = [...items.slice(0, LISTED_AT_MOST), ...(more > 0 ? [`And ${more} more.`] : [])].map(
    (item) => `- ${item}`,
  );
  return [`## ${title}`, "", ...(introduction ? [introduction, ""] : []), ...bullets, ""];
}

const inHome = (path: string): string => markdownCode(`~/${path}`);

/** What the solving agent is told, so it says nothing of any task. */
export function skillDocument({ name, title, launch, owned_paths, other_applications = [] }: Plan): string {
  return [
    "---",
    `name: "${name}"`,
    `description: ${JSON.stringify(`How to use ${oneLine(title)}, a desktop application on this computer.`)}`,
    "---",
    "",
    `# Using ${markdownText(title)} on this computer`,
    "",
    `It starts with the computer, in a window of the class ${markdownCode(launch.window.class)}. Work in it with the mouse`,
    "and keyboard. A change reaches its files only once it is saved.",
    "",
    ...section(
      "Also open",
      "Alt+Tab switches between the applications.",
      other_applications.map((each) => `The application ${markdownText(each.title)}`),
    ),
    ...section("Its files", "", owned_paths.map(inHome)),
  ].join("\n");
}

export function readmeDocument({ plan, origin, tasks, variants, leftOut, limitations }: BundleContents): string {
  const { install, seed } = plan;
  const installed = install.package
    ? `${markdownCode(install.package.name)} ${markdownText(install.package.version)}`
    : "no package";
  return [
    `# The application ${markdownText(plan.title)} as an agentenv environment`,
    "",
    `Exported by rea from the capture ${markdownCode(origin.evidence_id)}, which ran ${installed}.`,
    `The environment ${markdownCode(plan.name)} starts as the capture was at its checkpoint ${markdownCode(origin.seed_checkpoint)}.`,
    "",
    "```sh",
    "agent-env run . --dry-run --task smoke",
    ...tasks.flatMap(({ name }) => (variants.get(name)?.number ? [] : `rea check . --task ${name} --home FOLDER`)),
    "```",
    "",
    ...(tasks.length > 0 ? [NEEDS_REA, ""] : []),
    "**The seed is a person's real data.** Share this bundle only with those who may read its files, and note that a remote build uploads them.",
    "",
    ...section(
      "Keep in mind",
      "",
      limitations.map((text) => `Note: ${markdownText(text)}`),
    ),
    ...section(
      "Tasks",
      `Each fails on the seed and passes at the checkpoint ${markdownCode(origin.end_checkpoint)}.`,
      tasks.map(({ name, prompt }) => `${markdownCode(name)}: ${markdownText(prompt)}`),
    ),
    ...section("Installed with apt", "", install.apt.map(markdownCode)),
    ...section("Owned paths", "These are seeded, served by `data/get` and restored by `data/reset`.", [
      ...plan.owned_paths.map(inHome),
      ...seed.dconf.subtrees.map((subtree) => `the dconf keys under ${markdownCode(subtree)}`),
    ]),
    ...section(
      "Seed files",
      "",
      seed.files.map(({ path }) => inHome(path)),
    ),
    ...section(
      "Not seeded",
      "The application had these files, and the capture did not retain them.",
      leftOut.unseeded.map(({ path, reason }) => `${inHome(path)}: ${markdownText(reason)}`),
    ),
    ...section(
      "Left out",
      "The application starts cleaner without these.",
      leftOut.transient.map(({ path, kind }) => `${inHome(path)}: ${kind.replace("_", " ")}`),
    ),
  ].join("\n");
}
