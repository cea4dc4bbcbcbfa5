import type { Plan, SeedFile } from "../../bundle/plan-schema";
import { plainTaskName } from "../../bundle/variants/variant";
import { failure } from "../../core/errors";
import { sha256 } from "../../core/sha256";
import type { BundleFile, WrittenVariant } from "../target";

/**
 * An environment of agentenv has one seed, so a variant with another seed gets an environment of its own. Gives its plan,
 * and its seed's files by their paths in its seed folder. Undefined for a variant that can share the demonstration's.
 */
export function ownEnvironmentOf(
  plan: Plan,
  { task, number, start, seed }: WrittenVariant,
  isOnlyFamily: boolean,
): { plan: Plan; seedFiles: BundleFile[] } | undefined {
  if (!start?.files.length) return undefined;
  const contents = plan.seed.files.map((file): [SeedFile, Uint8Array] => {
    const reading = seed.read(file.path);
    if (reading.state === "file") return [file, reading.bytes];
    const message = `The seed's ${file.path} is too large to be copied for each variant.`;
    throw failure("seed_unreadable", message, "Pass --target harbor, whose variants share one seed.");
  });
  const files = contents.map(([file, bytes]) => ({ ...file, size: bytes.length, sha256: sha256(bytes) }));
  const stem = isOnlyFamily ? plan.name : `${plan.name.slice(0, 48)}-${sha256(task.name).slice(0, 6)}`;
  return {
    plan: { ...plan, name: plainTaskName(stem, number).replace(/-+/g, "-"), seed: { ...plan.seed, files } },
    seedFiles: contents.map(([file, content]) => ({ path: file.stored_as ?? file.path, content })),
  };
}
