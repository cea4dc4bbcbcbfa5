import { applicationSchema } from "../../src/capture-format/application";
import { ReaError } from "../../src/core/errors";
import { type InventoryRequest, takeInventory } from "../../src/inventory/inventory";
import { scratchFolder } from "../support/scratch";

export async function inventory(request: Partial<InventoryRequest>, signal = new AbortController().signal) {
  const home = request.home ?? scratchFolder();
  const env = { PATH: "/usr/bin:/bin", HOME: home, ...request.env };
  const found = await takeInventory({ arguments: [], cwd: home, home, ...request, env }, signal);
  return { ...found, application: applicationSchema.parse(found.application) };
}

export async function refusalOf(attempt: () => unknown) {
  try {
    await attempt();
  } catch (error) {
    if (!(error instanceof ReaError) || error.exitStatus !== 2) throw error;
    return { code: error.code, text: `${error.message} ${error.remediation}` };
  }
  throw new Error("It was not refused.");
}
