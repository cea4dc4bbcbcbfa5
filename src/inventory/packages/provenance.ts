import type { Application, AptSource, DpkgPackage } from "../../capture-format/application";
import { archiveOf, isUbuntuPro } from "../../capture-format/archives";
import { sha256 } from "../../core/sha256";
import type { Tools } from "../tools";
import type { AptIndex, Listings } from "./apt-indexes";
import { findSigningKey } from "./signing-key";
import { readSourcesEntry } from "./sources-entry";

type System = Application["system"];
type Offered = Pick<DpkgPackage, "sources" | "archive_offers">;

export interface Provenance extends Offered {
  signingKeys: Map<string, Uint8Array>;
}

const repositoryOf = ({ uri, suite }: Pick<AptIndex, "uri" | "suite">): string => `${uri} ${suite}`;

/** Adds who offers each of `names`: the distribution archives, or else the repositories in `sources`. */
export function withOffers<Known extends Offered>(
  known: Known,
  system: System,
  names: readonly string[],
  listings: Listings,
): Known {
  const completed = structuredClone(known);
  for (const name of new Set(names)) {
    // Listings go by bare name, so nobody offers `libc6:i386`: a computer has one architecture.
    const indexes = listings.get(name)?.map(({ index }) => index) ?? [];
    const archives = indexes.flatMap((index) => archiveOf(index, system.distribution) ?? []);
    for (const { distribution, codename } of archives) {
      const offer = completed.archive_offers.find(
        (other) => other.distribution === distribution && other.codename === codename,
      );
      if (!offer) completed.archive_offers.push({ distribution, codename, packages: [name] });
      else if (!offer.packages.includes(name)) offer.packages.push(name);
    }
    if (archives.length > 0) continue;
    for (const source of completed.sources) {
      const here = indexes.filter((index) => repositoryOf(index) === repositoryOf(source) && !isUbuntuPro(index));
      const nearest = here.find(({ component }) => component === source.component) ?? here[0];
      if (!nearest || source.supplies.includes(name)) continue;
      source.supplies.push(name);
      if (nearest.component && nearest.component !== source.component) {
        source.supplying_components = [...new Set([...(source.supplying_components ?? []), nearest.component])];
      }
    }
  }
  return completed;
}

/** Describes the indexes that list the installed version, and says who offers each of the `related` packages. */
export async function describeProvenance(
  tools: Tools,
  system: System,
  listedBy: readonly AptIndex[],
  related: readonly string[],
  listings: Listings,
): Promise<Provenance> {
  const signingKeys = new Map<string, Uint8Array>();

  const describe = async (index: AptIndex): Promise<AptSource> => {
    const { uri, suite, component, origin, release, codename } = index;
    const { architectures, signedBy } = readSourcesEntry(index.declaredAt, system.architecture);
    const source = {
      uri,
      had_credentials: index.hadCredentials,
      suite,
      component,
      origin,
      release,
      codename,
      architectures,
      supplies: [],
    };
    if (archiveOf(index, system.distribution) || isUbuntuPro(index)) return source;

    const key = await findSigningKey(tools, index.signedFiles, signedBy);
    if (typeof key === "string") return { ...source, signing_key_reason: key };
    const digest = sha256(key.bytes);
    signingKeys.set(digest, key.bytes);
    return { ...source, signing_key: { sha256: digest, fingerprint: key.fingerprint, armored: key.armored } };
  };

  // A package for all architectures is in one index per architecture of the same entry.
  const distinct = new Map(
    listedBy.map((index) => [`${repositoryOf(index)} ${index.component} ${index.declaredAt}`, index]),
  );
  const sources = await Promise.all([...distinct.values()].map(describe));
  return { ...withOffers<Offered>({ sources, archive_offers: [] }, system, related, listings), signingKeys };
}
