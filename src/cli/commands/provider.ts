import { ExitStatus } from "../../core/exit-status";
import { withLocalDriver } from "../../driver/local-driver";
import { stdout } from "../../host/standard-streams";
import { serveLines } from "../../serve/line-server";
import { actTool } from "../../serve/screen-tools";
import { driverTools } from "../../serve/tools";
import { invoke } from "../invocation";
import { newCommand } from "../new-command";

export const command = newCommand("provider", {
  description: [
    "Serves the driver's operations as JSON lines on stdin and stdout, until stdin ends.",
    "",
    'The first line out is the handshake. Each {"type": "request", "requestId", "operation", "input"} is answered by {"type": "response", "requestId", "dispatched", "result" or "error"}. {"type": "cancel", "requestId"} cancels.',
  ].join("\n"),
  examples: [
    `echo '{"type": "request", "requestId": "1", "operation": "listApps"}' | rea provider`,
    `echo '{"type": "request", "requestId": "1", "operation": "act", "input": {"actions": [{"action": "key", "text": "ctrl+s"}]}}' | rea provider`,
  ],
})
  .option("--log <file>", "add every action to this log, for `rea computer replay`")
  .action((options) =>
    invoke(options, ({ signal }) =>
      withLocalDriver(process.env, options, async (driver) => {
        await serveLines({
          tools: [...driverTools(() => driver), actTool(() => driver)],
          handshake: await driver.handshake(),
          write: stdout.write,
          signal,
        });
        return signal.aborted ? ExitStatus.interrupted : ExitStatus.done;
      }),
    ),
  );
