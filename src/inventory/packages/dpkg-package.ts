import type { Application, ApplicationPackage, DpkgPackage } from "../../capture-format/application";
import { archiveOf, isArchiveOfBase, UBUNTU_24_04 } from "../../capture-format/archives";
import { physicalPath, statOf } from "../files";
import { readElf } from "../program/elf";
import { findLibraries } from "../program/libraries";
import type { Program } from "../program/program-lookup";
import { asNoAnswer, NoAnswer, type Tools } from "../tools";
import { type AptIndex, type Listings, listIndexes, listingsIn, showPackages } from "./apt-indexes";
import { bareName, describeInstalled, findOwners, type InstalledPackage, listFiles } from "./dpkg";
import { listInstalled } from "./installed-packages";
import { describePackageFile } from "./package-file";
import { describeProvenance } from "./provenance";
import { findProviders } from "./providers";

export interface PackageQuestion {
  program: Program;
  entryPath: string | undefined;
  packageFile: string | undefined;
  system: Application["system"];
}

export interface PackageFindings {
  package: ApplicationPackage;
  /** The package's own programs, when the launched one is a script in front of them. */
  wrappedPrograms: string[];
  signingKeys: Map<string, Uint8Array>;
  limitations: string[];
}

interface AptAnswer {
  indexes: ReadonlyMap<string, AptIndex>;
  listings: Listings;
  /** Why apt could not say. */
  reason?: string;
}

export function findingsOf(found: ApplicationPackage, ...limitations: string[]): PackageFindings {
  return { package: found, wrappedPrograms: [], signingKeys: new Map(), limitations };
}

async function askApt(tools: Tools, names: readonly string[]): Promise<AptAnswer> {
  // Together, because where apt keeps no cache on disk each of them builds one.
  const [indexes, shown] = await Promise.all([
    listIndexes(tools).catch(asNoAnswer),
    showPackages(tools, names).catch(asNoAnswer),
  ]);
  const unanswered = (reason: string): AptAnswer => ({ indexes: new Map(), listings: new Map(), reason });
  if (indexes instanceof NoAnswer) return unanswered(indexes.message);
  if (indexes.size === 0) return unanswered("apt has no package lists (apt-get update fetches them)");
  return shown instanceof NoAnswer ? unanswered(shown.message) : { indexes, listings: listingsIn(shown, indexes) };
}

/** What a package from outside the archives loads, since its declared dependencies may leave libraries out. */
async function walkLibraries(
  tools: Tools,
  { program, system }: PackageQuestion,
  owners: readonly string[],
  apt: AptAnswer,
) {
  const path = physicalPath(program.path);
  const files = (await Promise.all(owners.map((owner) => listFiles(tools, owner)))).flat();
  const isOwnProgram = (file: string) => ((statOf(file)?.mode ?? 0) & 0o111) !== 0 && readElf(file)?.isProgram;
  const wrappedPrograms = readElf(path) ? [] : files.filter(isOwnProgram);
  const own = { packages: owners.map(bareName), files, architecture: system.architecture };
  const libraries = await findLibraries(tools, [path, ...wrappedPrograms], own, program.env.LD_LIBRARY_PATH);
  const shown = apt.indexes.size > 0 ? await showPackages(tools, libraries.packages) : "";
  return { ...libraries, wrappedPrograms, listings: listingsIn(shown, apt.indexes) };
}

function executablePackageReason(name: string, found: DpkgPackage): string | undefined {
  if (found.sources_reason) return `apt could not say who offers ${name}: ${found.sources_reason}.`;
  const offered =
    found.archive_offers.some((offer) => isArchiveOfBase(offer, UBUNTU_24_04) && offer.packages.includes(name)) ||
    found.sources.some(({ supplies }) => supplies.includes(name));
  return offered
    ? undefined
    : `apt lists ${name} in neither the Ubuntu 24.04 archive nor a vendor repository of ${found.name}.`;
}

async function describePackage(
  tools: Tools,
  question: PackageQuestion,
  installed: InstalledPackage,
  owner: string,
  programOwner: string | undefined,
): Promise<PackageFindings> {
  const { program, packageFile, system } = question;
  const other = programOwner && bareName(programOwner) !== installed.name ? programOwner : undefined;
  const aptName = installed.architecture === "all" ? installed.name : `${installed.name}:${installed.architecture}`;
  const providers = await findProviders(tools, installed.name, await listInstalled(tools, system.architecture));
  const choices = providers.flatMap((provider) => [provider.wanted, provider.installed]);
  const [apt, file] = await Promise.all([
    askApt(tools, [aptName, ...(other ? [other] : []), ...choices]),
    packageFile === undefined ? undefined : describePackageFile(tools, packageFile, installed),
  ]);
  const listedBy = (apt.listings.get(installed.name) ?? [])
    .filter(({ version }) => version === installed.version)
    .map(({ index }) => index);

  const limitations: string[] = [];
  const isFromArchive = listedBy.some((index) => archiveOf(index, system.distribution));
  const owners = other ? [owner, other] : [owner];
  const walked = isFromArchive ? undefined : await walkLibraries(tools, question, owners, apt).catch(asNoAnswer);
  const libraries = walked instanceof NoAnswer ? undefined : walked;
  if (walked instanceof NoAnswer)
    limitations.push(`The libraries that ${program.path} loads are unknown: ${walked.message}.`);
  if (libraries?.unpackaged.length) {
    limitations.push(
      `No package was found for these libraries that the program loads: ${libraries.unpackaged.join(", ")}.`,
    );
  }

  const related = [...(other ? [bareName(other)] : []), ...(libraries?.packages ?? []), ...choices];
  const listings = new Map([...apt.listings, ...(libraries?.listings ?? [])]);
  const { signingKeys, ...provenance } = await describeProvenance(tools, system, listedBy, related, listings);
  const found: DpkgPackage = {
    kind: "dpkg",
    ...installed,
    ...provenance,
    library_packages: libraries?.packages ?? [],
    providers,
    ...file,
  };
  if (apt.reason) {
    found.sources_reason = apt.reason;
    limitations.push(`Where ${installed.name} comes from is unknown: ${apt.reason}.`);
  }
  if (other) {
    found.executable_package = bareName(other);
    found.executable_package_reason = executablePackageReason(bareName(other), found);
  } else if (!programOwner) {
    found.executable_package_reason = `No package owns the program ${program.path}, nor the file that it resolves to.`;
  }
  if (found.package_file_reason) limitations.push(`--package-file was not recorded: ${found.package_file_reason}`);
  for (const { uri, signing_key_reason: reason } of found.sources) {
    if (reason) limitations.push(`No signing key was retained for ${uri}: ${reason}.`);
  }
  return { package: found, wrappedPrograms: libraries?.wrappedPrograms ?? [], signingKeys, limitations };
}

/** The package that installs the application: the desktop entry's, or else the program's. */
export async function findDpkgPackage(tools: Tools, question: PackageQuestion): Promise<PackageFindings> {
  const { program, entryPath } = question;
  const paths = entryPath ? [entryPath, program.path] : [program.path];
  try {
    const owners = await findOwners(tools, paths);
    const owner = paths.map((path) => owners.get(path)).find(Boolean);
    if (!owner) return findingsOf({ kind: "none" });
    const installed = await describeInstalled(tools, owner);
    return await describePackage(tools, question, installed, owner, owners.get(program.path));
  } catch (error) {
    const reason = `The package of ${paths.join(" and ")} is unknown: ${asNoAnswer(error).message}.`;
    return findingsOf({ kind: "unknown", reason }, reason);
  }
}
