import type { LaunchPlan } from "../../bundle/launch-schema";
import type { Plan } from "../../bundle/plan-schema";
import { counted } from "../../core/counted";
import type { Seed } from "../../state/seed";
import type { BundleContents } from "../target";

export function* forgettingLimitations({ forgetting }: Seed): Generator<string> {
  const [rewritten, withheld] = [forgetting?.rewritten.size ?? 0, forgetting?.withheld.size ?? 0];
  if (rewritten > 0)
    yield `Records that name a file outside the seed were dropped from ${counted(rewritten, "settings file")}.`;
  if (withheld > 0) {
    yield `The seed lacks ${counted(withheld, "file")} of the application that may show other documents, such as backups and sessions. The export's withheld_files names them.`;
  }
}

/** A folder that the seed lacks is of no use to start in, and its name may be private. */
export function sharedLaunch(launch: LaunchPlan, { forgetting }: Seed, capturedFolder: string): LaunchPlan {
  return forgetting?.mentions().any(capturedFolder, "text") ? { ...launch, working_directory: null } : launch;
}

/** What the bundle itself tells of the export. The person who exports sees it all, and those who get the bundle do not. */
export function sharedAccount(
  seed: Seed,
  limitations: string[],
  plan: Plan,
  stated: string,
): Pick<BundleContents, "leftOut"> & { limitations: string[] } {
  const mentions = seed.forgetting?.mentions(plan.owned_paths, stated);
  if (!mentions) return { leftOut: seed, limitations };
  const isShared = (text: string): boolean => !mentions.any(text, "label");
  const kept = limitations.filter(isShared);
  const more = limitations.length - kept.length;
  if (more > 0)
    kept.push(
      `The export also printed ${counted(more, "note")} about files outside the seed, which this bundle does not name.`,
    );
  const unseeded = seed.unseeded.filter(({ path }) => isShared(`~/${path}`));
  // A lock, a cache entry or an autosave is often named after a document.
  return {
    leftOut: {
      unseeded,
      transient: seed.transient.filter(({ path, kind }) => kind === "log" && isShared(`~/${path}`)),
    },
    limitations: kept,
  };
}
