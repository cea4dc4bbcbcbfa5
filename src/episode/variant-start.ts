import type { Bundle } from "../bundle/manifest";
import { layRenamedFiles } from "../bundle/shipped-seed";
import type { StartChanges } from "./setup";

/** What turns the demonstration's start into that of the bundle's variant. */
export function startChangesOf(bundle: Bundle): StartChanges | undefined {
  const { start } = bundle;
  return start && { alterHome: (home, spelling) => layRenamedFiles(bundle, home, spelling), window: start.window };
}
