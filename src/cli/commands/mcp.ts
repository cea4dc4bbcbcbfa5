import { refusal } from "../../core/errors";
import { ExitStatus } from "../../core/exit-status";
import { withLocalDriver } from "../../driver/local-driver";
import { driverTools } from "../../serve/tools";
import { invoke } from "../invocation";
import { serveMcp, type TransportOptions, withTransportOptions } from "../mcp-transport";
import { newCommand } from "../new-command";

const DESCRIPTION = `Serves the driver's operations as MCP tools, on stdio or on loopback HTTP. No tool reads or writes a file.

With --author they act on a private desktop and never on yours, and further tools let a coding agent go from an installed application to a witnessed bundle and its recipe, all under --output.`;

function authoringFolder(options: TransportOptions & { output?: string; log?: string }): string {
  const { output, http, port, tokenFile, log } = options;
  if ((http ?? port ?? tokenFile) !== undefined) {
    const message = "--author is served on stdio only, where the end of the input tells that the client is gone.";
    throw refusal("usage", message, "Leave out --http, --port and --token-file.");
  }
  if (log !== undefined) throw refusal("usage", "--author keeps its own action logs.", "Leave out --log.");
  if (output === undefined) throw refusal("usage", "--author needs a folder to write in.", "Add --output FOLDER.");
  return output;
}

export const command = withTransportOptions(
  newCommand("mcp", {
    description: DESCRIPTION,
    examples: [
      "rea mcp",
      "rea mcp --http --port 8931 --token-file token.txt",
      "rea mcp --author --output environments",
    ],
  }),
)
  .option("--log <file>", "add every action to this log, for `rea computer replay`")
  .option("--author", "serve the tools that make environments, in a private desktop")
  .option("--output <folder>", "with --author: the only folder that they write in")
  .action((options) =>
    invoke(options, async (run) => {
      if (options.author) {
        const output = authoringFolder(options);
        await (await import("../../serve/mcp/author/serve")).serveAuthoring(output, run.signal);
      } else {
        if (options.output !== undefined) throw refusal("usage", "Only --author takes --output.", "Add --author.");
        await withLocalDriver(process.env, options, (driver) =>
          serveMcp(run, { tools: driverTools(() => driver) }, options),
        );
      }
      return run.signal.aborted ? ExitStatus.interrupted : ExitStatus.done;
    }),
  );
