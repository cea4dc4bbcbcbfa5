import { InvalidArgumentError } from "@commander-js/extra-typings";
import { ExitStatus } from "../../core/exit-status";
import { desktopsAtOnce } from "../../episode/parallel";
import { nop, oracle } from "../../evaluate/agents";
import { evaluate } from "../../evaluate/evaluate";
import type { PlannedTask, Shard } from "../../evaluate/plan";
import { writeEvaluationPages } from "../../report/evaluation/write-pages";
import { commandAgent } from "../../serve/mcp/command-agent";
import { conditionsOf, newDesktopCommand, positiveNumber, toolsOption, wholeNumber } from "../desktop-options";
import { invoke } from "../invocation";
import { describeEvaluation } from "../render/evaluation";
import { variantsOption } from "../variant-options";

const DESCRIPTION = `Run an agent on every task of some bundles, keep each episode, and report how it did.
Run again into the same folder, it plays only what is missing.

  --agent nop      does nothing, and must fail
  --agent oracle   plays each task's own solution, and must pass
  --agent COMMAND  a command line, run once for each episode. It gets
                   REA_PROMPT, REA_MCP_URL, REA_MCP_TOKEN, and REA_MCP_CONFIG,
                   the path of an mcpServers file`;

const MOST_ATTEMPTS = 100_000;

function attemptCount(text: string): number {
  if (wholeNumber(text) <= MOST_ATTEMPTS) return Number(text);
  throw new InvalidArgumentError(`Expected at most ${MOST_ATTEMPTS}.`);
}

function shardOf(text: string): Shard {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(text) ? text.split("/").map(Number) : [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError("Expected I/N with I from 1 to N, such as 1/4.");
}

export const command = newDesktopCommand("eval", {
  description: DESCRIPTION,
  examples: [
    "rea eval built/bundle --agent oracle --output checked",
    "rea eval built/bundle --agent oracle --variants 50 --output checked",
    "rea eval built/*/bundle --agent 'python examples/anthropic_agent.py MODEL' --attempts 8 --output results",
  ],
  exits: {
    [ExitStatus.done]: "every episode got a verdict, pass or fail",
    [ExitStatus.undecided]: "an episode is undecided, or could not be played",
  },
})
  .argument("<bundle...>", "folders that `rea export` or `rea build` wrote")
  .requiredOption("--agent <agent>", "nop, oracle, or a command line")
  .requiredOption("--output <folder>", "a new folder, or one to go on with")
  .addOption(toolsOption("screen"))
  .option("--attempts <count>", "episodes for each task", attemptCount, 1)
  .addOption(variantsOption("play the first variants of each family, the demonstration included (default: 1)"))
  .option("--max-steps <count>", "tool calls in an episode, beside finish", wholeNumber, 100)
  .option("--timeout <seconds>", "the agent's time in an episode", positiveNumber, 1800)
  .option("--jobs <count>", "desktops at once (default: one for each processor, up to 8)", wholeNumber)
  .option("--shard <I/N>", "play only the Ith of N equal parts", shardOf)
  .action((bundles, options) =>
    invoke(options, async (run) => {
      const { agent: agentText, output, attempts, variants = 1, shard = { index: 1, count: 1 } } = options;
      const limits = { tools: options.tools ?? "screen", maxSteps: options.maxSteps, timeoutSeconds: options.timeout };
      const agentFor = (tasks: readonly PlannedTask[]) => {
        if (agentText === "nop") return nop;
        return agentText === "oracle" ? oracle(tasks, options.timeout) : commandAgent(agentText, limits);
      };
      const how = { jobs: desktopsAtOnce(options), conditions: conditionsOf(options), onResult: writeEvaluationPages };
      const evidence = await evaluate(
        { bundles, output, agentText, agentFor, attempts, variants, shard, ...limits, ...how },
        run,
      );
      const result = evidence.normalized_result;
      run.print(evidence, (paint) => describeEvaluation(result, output, paint));
      return result.undecided + result.missing > 0 ? ExitStatus.undecided : ExitStatus.done;
    }),
  );
