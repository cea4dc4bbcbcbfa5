import { endingSchema } from "../../core/ending";
import { giveEnding } from "../ending-file";
import { DriverError } from "../errors";
import { defineOperation } from "../operation";

export const finish = defineOperation({
  description:
    "Ends the episode. Call it once, when the task is done and saved, or when it cannot be done. No action works after it.",
  input: endingSchema,
  mutation: true,
  async run(call, ending) {
    const { endingFile } = call.connections.access;
    if (endingFile === undefined) {
      throw new DriverError("unsupported_capability", "This desktop is no episode's: REA_ENDING is not set.", {
        remediation: "Call finish from a script that `rea run`, `rea witness` or `rea build` has started.",
      });
    }
    call.dispatch();
    call.log?.({ input: ending });
    return { ending: giveEnding(endingFile, ending) };
  },
});
