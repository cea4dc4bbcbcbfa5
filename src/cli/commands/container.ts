import { Argument } from "@commander-js/extra-typings";
import { ExitStatus } from "../../core/exit-status";
import { request, SOLVE_SOCKET } from "../../serve/container/channel";
import { desktopNotRunning, ensureReady } from "../../serve/container/ready";
import { gradeForHarbor, rewardOf } from "../../serve/container/reward";
import { invoke } from "../invocation";
import { newCommand } from "../new-command";

const DESCRIPTION = `What a Harbor task runs inside its container.

  ready  start the desktop unless it runs, and wait for the application (root)
  grade  grade the task, and write its reward unless that is undecided (root)
  solve  play the demonstration that Harbor uploaded for its oracle
  serve  be the desktop; \`ready\` starts this as the application's user`;

export const command = newCommand("container", {
  description: DESCRIPTION,
  examples: ["rea container ready", "rea container grade --task /tests/task.json --logs /logs/verifier"],
  exits: { [ExitStatus.verdictFail]: "the reward is 0", [ExitStatus.undecided]: "there is no reward" },
})
  .addArgument(new Argument("<step>").choices(["ready", "grade", "solve", "serve"] as const))
  .option("--task <file>", "the task to grade", "/tests/task.json")
  .option("--logs <folder>", "where the reward goes", "/logs/verifier")
  .option("--start <word>", "how a variant's seed and window differ from the image's, as its task.toml has it")
  .action((step, options) =>
    invoke(options, async (run) => {
      if (step === "serve")
        return (await import("../../serve/container/server")).serveContainer(options.start, run.signal);
      if (step === "grade") {
        const grade = await gradeForHarbor(options.task, options.logs);
        const reward = rewardOf(grade);
        run.print(grade, () => [`${grade.verdict}: the reward is ${reward ?? "undecided"}`]);
        return reward === undefined ? ExitStatus.undecided : reward ? ExitStatus.done : ExitStatus.verdictFail;
      }
      if (step === "ready") await ensureReady(options.start);
      else if (!(await request(SOLVE_SOCKET, {}))) throw desktopNotRunning();
      run.print({ step, done: true }, () => ["Done."]);
      return ExitStatus.done;
    }),
  );
