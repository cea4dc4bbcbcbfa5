import type { Distribution, DpkgPackage } from "../../capture-format/application";
import { distributionTitle, isArchiveOfBase } from "../../capture-format/archives";
import { isSnapStub } from "./ubuntu-archive";

export interface CompanionRequest {
  base: Distribution;
  byName?: boolean;
}

const offeredBy = (offers: DpkgPackage["archive_offers"]): string[] => offers.flatMap(({ packages }) => packages);

function offeredByBase(found: DpkgPackage, base: Distribution): string[] {
  return offeredBy(found.archive_offers.filter((offer) => isArchiveOfBase(offer, base)));
}

/**
 * What to install before a .deb file, which dpkg installs without apt's help. Each dependency is the package that
 * satisfied it on the capture host, unless the base is known to have only the one that the dependency names first.
 */
export function dependenciesOfFile(found: DpkgPackage, depends: readonly string[], base: Distribution): string[] {
  const offered = offeredByBase(found, base);
  return depends.flatMap((name) => {
    const providers = found.providers.filter(({ wanted }) => wanted === name).map(({ installed }) => installed);
    if (providers.length === 0) return [name];
    return providers.map((provider) => (!offered.includes(provider) && offered.includes(name) ? name : provider));
  });
}

/**
 * The packages that go with the application's own, as far as the computer can get them: those in `linked`, those that
 * it was seen to use, and the providers of its dependencies. `supplied` names what the route brings anyway.
 */
export function companionsOf(
  found: DpkgPackage,
  linked: readonly string[],
  supplied: readonly string[],
  { base, byName }: CompanionRequest,
): { apt: string[]; limitations: string[] } {
  const used = found.used_packages ?? [];
  const names = [...new Set([...linked, ...used.map(({ name }) => name)])];
  const certain = [...offeredByBase(found, base), ...supplied].filter((name) => !isSnapStub(name, base));
  // An archive that has the application has the rest of its source package. Other names change between releases.
  const likely = [...linked, ...used.flatMap(({ name, same_source }) => (same_source ? [name] : []))].filter(
    (name) => offeredBy(found.archive_offers).includes(name) && !isSnapStub(name, base),
  );
  const doubtful = names.filter((name) => !certain.includes(name));
  const guessed = byName ? doubtful.filter((name) => likely.includes(name)) : [];
  const leftOut = doubtful.filter((name) => !guessed.includes(name));
  // apt finds some provider by itself, so one that the base may lack is no loss worth a limitation.
  const providers = found.providers.map(({ installed }) => installed).filter((name) => certain.includes(name));

  const archive = `the ${distributionTitle(base)} archive`;
  const limitations: string[] = [];
  if (guessed.length > 0) {
    limitations.push(`These are installed by name, and ${archive} is not known to have them: ${guessed.join(", ")}.`);
  }
  if (leftOut.length > 0) {
    const guessable = leftOut.filter((name) => likely.includes(name));
    limitations.push(
      `These packages that the application uses are left out, because the capture found them in neither ${archive} nor a declared repository: ${leftOut.join(", ")}. Unless its dependencies bring them, it may not start, or may lack a feature.${guessable.length > 0 ? ` --by-name installs ${guessable.join(", ")}.` : ""}`,
    );
  }
  if (!found.executable_package && found.executable_package_reason) {
    limitations.push(`${found.executable_package_reason} Installing ${found.name} may not provide it.`);
  }
  if (!found.used_packages) {
    limitations.push(
      `The capture does not say which packages ${found.name} loaded, so a plug-in that it does not depend on is not installed. Capture again to record them.`,
    );
  }
  return { apt: [...names.filter((name) => !leftOut.includes(name)), ...providers], limitations };
}
