import { ExitStatus } from "../../core/exit-status";
import { withLocalDriver } from "../../driver/local-driver";
import { driverTools } from "../../driver/tools";
import { invoke } from "../invocation";
import { serveMcp, withTransportOptions } from "../mcp-transport";
import { newCommand } from "../new-command";

export const command = withTransportOptions(
  newCommand("mcp", {
    description:
      "Serves the driver's operations as MCP tools, on stdio or on loopback HTTP. No tool reads or writes a file.",
    examples: ["rea mcp", "rea mcp --http --port 8931 --token-file token.txt"],
  }),
)
  .option("--log <file>", "add every action to this log, for `rea computer replay`")
  .action((options) =>
    invoke(options, async (run) => {
      await withLocalDriver(process.env, options, (driver) =>
        serveMcp(run, { tools: driverTools(() => driver) }, options),
      );
      return run.signal.aborted ? ExitStatus.interrupted : ExitStatus.done;
    }),
  );
