import { CONTAINER, MCP_URL } from "../../bundle/container-layout";
import { applicationsIn } from "../../bundle/plan-schema";
import { startAsWord } from "../../bundle/variants/start-word";
import type { Task } from "../../checks/task/schema";
import { HOW_TO_FINISH } from "../../core/ending";
import { screenSizeText } from "../../core/screen-size";
import { AGENT_SECONDS, type BundleContents, type BundleFile } from "../target";
import { taskSlug } from "../tasks/read-tasks";
import { jsonFile, markdownText, oneLine } from "../wording";
import { fromLine } from "./image-context";

export interface Solution {
  extension: string;
  bytes: Uint8Array;
}

const TEST_SCRIPT = `#!/bin/sh
# Writes /logs/verifier/reward.txt, 1 or 0, and the reasons beside it. An undecided grade writes no reward.
exec ${CONTAINER.rea} container grade --task /tests/task.json --logs /logs/verifier
`;

const SOLVE_SCRIPT = `#!/bin/sh
# Has the desktop's user play the demonstration that lies beside this file.
exec ${CONTAINER.rea} container solve
`;

const NOTHING_IGNORED = `# While this file exists, \`harbor publish\` keeps the seed's backup and swap files, such as notes.txt~.
`;

/** A line with no control characters is the same string in JSON and in TOML. */
const tomlString = (text: string): string => JSON.stringify(oneLine(text));

function taskToml({ plan, origin, variants }: BundleContents, task: Task, image: string | undefined): string {
  const { start } = variants.get(task.name) ?? {};
  return `schema_version = "1.4"

[task]
name = ${tomlString(`${plan.name}/${taskSlug(task)}`)}
description = ${tomlString(task.description ?? `A task in ${plan.title}`)}
keywords = ["computer-use"]

[metadata.rea]
format_version = 1
capture = ${tomlString(origin.evidence_id)}

# Grading waits for late saves and may close the application, so it needs the running desktop. The agent is another user there.
[metadata.harbor.lint]
ignore = ["shared-verifier"]

[agent]
timeout_sec = ${AGENT_SECONDS}.0
user = "${CONTAINER.agentUser}"

[verifier]
# It runs as the image's user, which is root. Prime Intellect's verifiers refuses a task that names one here.
timeout_sec = 600.0

[environment]
${image === undefined ? "build_timeout_sec = 1800.0" : `docker_image = ${tomlString(image)}`}
cpus = 1
memory_mb = 2048

[environment.healthcheck]
command = "${CONTAINER.rea} container ready${start ? ` --start ${startAsWord(start)}` : ""}"
timeout_sec = 300.0
retries = 2

[[environment.mcp_servers]]
name = "desktop"
transport = "streamable-http"
url = "${MCP_URL}"
`;
}

function instruction({ plan, screen, toolSet }: BundleContents, task: Task): string {
  const size = toolSet === "screen" ? ` of ${screenSizeText(screen)} pixels` : "";
  const titles = new Intl.ListFormat("en-GB").format(applicationsIn(plan).map(({ title }) => markdownText(title)));
  const open = plan.other_applications
    ? `The applications ${titles} are open on a desktop${size}, and Alt+Tab switches between them. See and operate them`
    : `The application, ${titles}, is open on a desktop${size}. See and operate it`;
  const how = `${open} with the tools of the MCP server \`desktop\` (${MCP_URL}). Your shell cannot reach ${plan.other_applications ? "their" : "its"} files. ${HOW_TO_FINISH}`;
  return `${task.prompt.toWellFormed().trim()}\n\n${how}\n`;
}

/** One Harbor task, apart from its build context and its Python verifier. */
export function taskFiles(
  contents: BundleContents,
  task: Task,
  solution: Solution | undefined,
  image: string | undefined,
): BundleFile[] {
  const solutionFiles = solution && [
    { path: "solution/solve.sh", content: SOLVE_SCRIPT, executable: true },
    { path: `solution/${CONTAINER.solutionStem}${solution.extension}`, content: solution.bytes, executable: true },
  ];
  return [
    { path: "instruction.md", content: instruction(contents, task) },
    { path: "task.toml", content: taskToml(contents, task, image) },
    { path: ".gitignore", content: NOTHING_IGNORED },
    // GKE takes no notice of `docker_image`, and builds what it finds here.
    ...(image === undefined ? [] : [{ path: "environment/Dockerfile", content: fromLine(image) }]),
    { path: "tests/test.sh", content: TEST_SCRIPT, executable: true },
    { path: "tests/task.json", content: jsonFile(task) },
    ...(solutionFiles ?? []),
  ];
}
