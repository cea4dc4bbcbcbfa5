import type { PlannedRepository } from "../../bundle/install-schema";
import type { AptSource } from "../../capture-format/application";
import { isUbuntuPro } from "../../capture-format/archives";

export interface Unusable {
  code: string;
  /** Names no credential, nor the URI that held one. */
  reason: string;
}

export interface VendorRepositories {
  repositories: PlannedRepository[];
  /** The sources that `repositories` stand for. */
  declared: AptSource[];
  leftOut: Unusable[];
}

/** Why a fresh computer could not install from this source. */
function obstacleIn(source: AptSource, architecture: string): Unusable | undefined {
  const name = `${source.uri} ${source.suite}`;
  if (source.had_credentials) {
    return {
      code: "repository_needs_credentials",
      reason: "a repository's sources entry holds a user name or password, which rea neither records nor writes",
    };
  }
  if (isUbuntuPro(source)) {
    return {
      code: "repository_is_ubuntu_pro",
      reason: `${name} is an Ubuntu Pro (ESM) repository, for subscribers only`,
    };
  }
  if (!/^https?:\/\//.test(source.uri)) {
    return { code: "repository_not_http", reason: `${name} is not reached over http or https` };
  }
  if (source.architectures && !source.architectures.includes(architecture)) {
    return {
      code: "repository_architecture",
      reason: `${name} is restricted to arch=${source.architectures.join(",")}, which leaves out ${architecture}`,
    };
  }
  if (!source.signing_key) {
    return {
      code: "repository_key_unverified",
      reason: `the signing key of ${name} was not verified (${source.signing_key_reason ?? "the capture holds none"})`,
    };
  }
  return undefined;
}

/** A key is named after its repository's host. Repositories with the same key share one file. */
function keyFile(uri: string, key: NonNullable<AptSource["signing_key"]>, others: readonly PlannedRepository[]) {
  const shared = others.find((other) => other.key.sha256 === key.sha256);
  if (shared) return shared.key;
  const host = /\/\/([a-z0-9][a-z0-9.-]{0,80})/.exec(uri.toLowerCase())?.[1] ?? "vendor";
  const named = (stem: string) => `apt-keys/${stem}.${key.armored ? "asc" : "gpg"}`;
  const isTaken = others.some((other) => other.key.path === named(host));
  return { path: named(isTaken ? `${host}-${key.sha256.slice(0, 8)}` : host), sha256: key.sha256 };
}

/** Declares each usable source. Those with the same URI and suite are merged, since apt refuses two keys for them. */
export function chooseRepositories(sources: readonly AptSource[], architecture: string): VendorRepositories {
  const chosen: VendorRepositories = { repositories: [], declared: [], leftOut: [] };
  for (const source of sources) {
    const obstacle = obstacleIn(source, architecture);
    const { suite, signing_key: key } = source;
    if (obstacle) chosen.leftOut.push(obstacle);
    if (obstacle || !key) continue;

    const uri = source.uri.replace(/\/+$/, "");
    const components = [...(source.component ? [source.component] : []), ...(source.supplying_components ?? [])];
    const twin = chosen.repositories.find((other) => other.uri === uri && other.suite === suite);
    if (twin && twin.key.sha256 !== key.sha256) {
      chosen.leftOut.push({
        code: "repository_key_conflict",
        reason: `${uri} ${suite} is listed again with a different key`,
      });
      continue;
    }
    if (twin) twin.components = [...new Set([...twin.components, ...components])];
    else chosen.repositories.push({ uri, suite, components, key: keyFile(uri, key, chosen.repositories) });
    chosen.declared.push(source);
  }
  return chosen;
}
