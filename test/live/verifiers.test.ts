import { expect, test } from "bun:test";
import { join } from "node:path";
import { mustRun } from "../support/apt-root";
import { exported, taskFile } from "../support/exported";
import { PROJECT } from "../support/rea";

const LOAD = `
import sys
from pathlib import Path
from verifiers.v1.tasksets.harbor.taskset import HarborConfig, parse_task
print(parse_task(Path(sys.argv[1]), 0, HarborConfig()).model_dump_json())
`;

test("Prime Intellect's verifiers loads a task with its image, its agent's user, the health check and the desktop", async () => {
  const image = "registry.example.com/team/notes:1";
  const checks = [{ kind: "lines_present", file: "Documents/todo.txt", lines: ["quince"] }];
  const capture = {
    arguments: ["Documents/todo.txt"],
    before: { "Documents/todo.txt": "eggs\n" },
    checkpoints: { stop: { "Documents/todo.txt": "eggs\nquince\n" } },
  };
  const task = taskFile({ name: "fruit", prompt: "Add the fruit.", checks });
  const { bundle } = await exported(capture, ["--target", "harbor", "--task", task, "--image", image]);
  const python = join(PROJECT, "dist/tools/verifiers/bin/python");
  expect(JSON.parse(await mustRun([python, "-B", "-c", LOAD, join(bundle, "tasks/fruit")]))).toMatchObject({
    image,
    prompt: expect.stringMatching(/^Add the fruit\./),
    agent_user: "agent",
    healthcheck: { command: "/usr/local/bin/rea container ready" },
    mcp_servers: [{ name: "desktop", url: "http://127.0.0.1:7831/mcp" }],
  });
});
