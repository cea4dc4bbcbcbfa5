import type { Application, AptSource, DpkgPackage } from "../../capture-format/application";
import { archiveOf, isUbuntuPro } from "../../capture-format/archives";
import { sha256 } from "../../core/sha256";
import type { Tools } from "../tools";
import type { AptIndex, Listings } from "./apt-indexes";
import { findSigningKey } from "./signing-key";
import { readSourcesEntry } from "./sources-entry";

type System = Application["system"];

export interface Provenance extends Pick<DpkgPackage, "sources" | "archive_offers"> {
  signingKeys: Map<string, Uint8Array>;
}

const repositoryOf = (index: AptIndex): string => `${index.uri} ${index.suite}`;

function archiveOffers(offers: ReadonlyMap<string, AptIndex[]>, system: System): DpkgPackage["archive_offers"] {
  const byArchive = new Map<string, DpkgPackage["archive_offers"][number]>();
  for (const [name, indexes] of offers) {
    for (const archive of indexes.flatMap((index) => archiveOf(index, system.distribution) ?? [])) {
      const key = `${archive.distribution} ${archive.codename}`;
      byArchive.set(key, { ...archive, packages: [...new Set([...(byArchive.get(key)?.packages ?? []), name])] });
    }
  }
  return [...byArchive.values()];
}

/** Describes the indexes that list the installed version, and says who offers each of the `related` packages. */
export async function describeProvenance(
  tools: Tools,
  system: System,
  listedBy: readonly AptIndex[],
  related: readonly string[],
  listings: Listings,
): Promise<Provenance> {
  // Listings go by bare name, so nobody offers `libc6:i386`: a computer has one architecture.
  const offers = new Map(related.map((name) => [name, listings.get(name)?.map(({ index }) => index) ?? []]));
  const onlyFromVendors = [...offers].filter(([, all]) => !all.some((index) => archiveOf(index, system.distribution)));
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
    };
    if (archiveOf(index, system.distribution) || isUbuntuPro(index)) return { ...source, supplies: [] };

    const supplying = onlyFromVendors.flatMap(([name, all]) => {
      const here = all.filter((other) => repositoryOf(other) === repositoryOf(index));
      const nearest = here.find((other) => other.component === component) ?? here[0];
      return nearest ? [{ name, component: nearest.component }] : [];
    });
    const others = new Set(supplying.flatMap((supply) => (supply.component !== component && supply.component) || []));
    const vendor = {
      ...source,
      supplies: supplying.map(({ name }) => name),
      ...(others.size > 0 && { supplying_components: [...others] }),
    };
    const key = await findSigningKey(tools, index.signedFiles, signedBy);
    if (typeof key === "string") return { ...vendor, signing_key_reason: key };
    const digest = sha256(key.bytes);
    signingKeys.set(digest, key.bytes);
    return { ...vendor, signing_key: { sha256: digest, fingerprint: key.fingerprint, armored: key.armored } };
  };

  // A package for all architectures is in one index per architecture of the same entry.
  const distinct = new Map(
    listedBy.map((index) => [`${repositoryOf(index)} ${index.component} ${index.declaredAt}`, index]),
  );
  const sources = await Promise.all([...distinct.values()].map(describe));
  return { sources, archive_offers: archiveOffers(offers, system), signingKeys };
}
