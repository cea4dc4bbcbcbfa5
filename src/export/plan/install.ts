import type { Architecture, InstallPlan } from "../../bundle/install-schema";
import type { Application, ApplicationPackage, Distribution, DpkgPackage } from "../../capture-format/application";
import { archiveOf, distributionTitle, isArchiveOfBase, withoutCredentials } from "../../capture-format/archives";
import { ReaError, refusal } from "../../core/errors";
import { companionsOf, dependenciesOfFile } from "./install-companions";
import { planDownload, requireDownloadUrl, requirePackageFile } from "./install-download";
import { chooseRepositories, type VendorRepositories } from "./install-repositories";
import { isSnapStub, nameOnBase } from "./ubuntu-archive";

export interface InstallRequest {
  /** The distribution that the computer runs. */
  base: Distribution;
  /** Where nothing else installs the package, take the one of the same name from the base's archive. */
  byName?: boolean;
  packageUrl?: string;
  /** More apt packages, such as a recipe's. */
  extraPackages?: readonly string[];
  /** Where nothing installs the application, plan for machines that have it already, and do not refuse. */
  allowHostOnly?: boolean;
}

export interface PlannedInstall {
  install: InstallPlan;
  limitations: string[];
}

type Route = Pick<InstallPlan, "method" | "apt" | "supports"> &
  Partial<Pick<InstallPlan, "sources" | "download">> & { limitations: string[] };

const BOTH: Architecture[] = ["amd64", "arm64"];
const PACKAGE_NAME = /^[a-z0-9][a-z0-9+.-]+(:[a-z0-9-]+)?$/;
const RELEASE_NAME = /^[A-Za-z0-9][\w.+~-]*$/;

function refuseOtherFormat(
  found: Exclude<ApplicationPackage, DpkgPackage>,
  { name, executable }: Application,
): ReaError {
  const remedy = "Install the application from apt or from a .deb file, and capture it again.";
  if (found.kind === "unknown") {
    return refusal("package_unknown", found.reason, "Check that dpkg-query works, and capture again.");
  }
  if (found.kind === "none") return refusal("package_none", `No package owns ${executable.path}.`, remedy);
  const format = { snap: "a snap", flatpak: "a flatpak", appimage: "an AppImage" }[found.kind];
  return refusal(
    `package_is_${found.kind}`,
    `${name} is ${format}, which the computer cannot install with apt.`,
    remedy,
  );
}

function refuseSnapStub({ name }: DpkgPackage, base: Distribution): ReaError {
  return refusal(
    "package_is_snap",
    `In the ${distributionTitle(base)} archive, ${name} only installs a snap, which the computer cannot run.`,
    "Install the application from its vendor's apt repository or from a .deb file, and capture it again. A capture made on Debian also exports with --target harbor.",
  );
}

function refuseUninstallable(
  found: DpkgPackage,
  vendor: VendorRepositories,
  system: Application["system"],
  base: Distribution,
) {
  const what = `${found.name} ${found.version}`;
  const byName = `--by-name to install the package of the same name from the ${distributionTitle(base)} archive`;
  const byFile = found.package_file
    ? "pass --package-url with a URL of its .deb file"
    : "capture again with --package-file naming its .deb file and export with --package-url";
  const [archive] = found.sources.flatMap((source) => archiveOf(source, system.distribution) ?? []);
  if (archive) {
    return refusal(
      "package_from_other_archive",
      `${what} comes from the ${archive.distribution} ${archive.codename} archive, and the computer runs ${distributionTitle(base)}.`,
      `Pass ${byName}.`,
    );
  }
  const [first] = vendor.leftOut;
  const [code, cause] = first
    ? [
        first.code,
        `cannot be installed on the computer: ${[...new Set(vendor.leftOut.map(({ reason }) => reason))].join("; ")}`,
      ]
    : found.sources_reason
      ? ["package_source_unknown", `comes from an unknown source: ${found.sources_reason}`]
      : [
          "package_not_listed",
          "is listed by no apt repository that the capture recorded, as when it came from a file or an upgrade was pending",
        ];
  return refusal(code, `${what} ${cause}.`, `Either ${byFile}, or pass ${byName}.`);
}

function routeFor(application: Application, request: InstallRequest): Route | ReaError {
  const { package: found, system } = application;
  const { base, packageUrl } = request;
  if (found.kind !== "dpkg") return refuseOtherFormat(found, application);
  if (found.sources.some(({ uri }) => withoutCredentials(uri) !== uri)) {
    return refusal(
      "capture_holds_credentials",
      "A repository's URI in this capture still holds a user name or password.",
      "Capture the application again, which leaves them out.",
    );
  }

  const archives = found.sources.map((source) => archiveOf(source, system.distribution));
  const inArchive = archives.some((archive) => isArchiveOfBase(archive, base));
  const vendor = chooseRepositories(
    found.sources.filter((_, index) => !archives[index]),
    system.architecture,
  );
  const [declared] = vendor.declared;
  if (packageUrl !== undefined && (inArchive || declared)) {
    throw refusal(
      "package_url_unneeded",
      `${inArchive ? `The ${distributionTitle(base)} archive` : declared?.uri} installs ${found.name} already.`,
      "Leave out --package-url.",
    );
  }

  const program = found.executable_package ? [found.executable_package] : [];
  const withLibraries = [...program, ...found.library_packages];
  if (inArchive) {
    if (isSnapStub(found.name, base)) return refuseSnapStub(found, base);
    const { apt, limitations } = companionsOf(found, program, [], request);
    return { method: "archive", apt: [found.name, ...apt], supports: BOTH, limitations };
  }

  if (declared) {
    const supports = BOTH.filter((architecture) => architecture === system.architecture);
    if (supports.length === 0) {
      return refusal(
        "vendor_architecture",
        `${found.name} comes from a vendor's repository and was captured on ${system.architecture}, but a computer is amd64 or arm64.`,
        "Capture it on an amd64 or arm64 machine.",
      );
    }
    const release = vendor.declared.map((source) => source.release).find((name) => name && RELEASE_NAME.test(name));
    const supplied = vendor.declared.flatMap(({ supplies }) => supplies);
    const { apt, limitations } = companionsOf(found, withLibraries, supplied, request);
    // A PPA's release is named as Ubuntu's own, where the stub has the higher version.
    const isHiddenByStub = isSnapStub(found.name, base) && (!release || release === base.codename);
    const choice = isHiddenByStub ? `=${found.version}` : release ? `/${release}` : "";
    return {
      method: "vendor",
      apt: [found.name + choice, ...apt],
      sources: vendor.repositories,
      supports,
      limitations: [
        isHiddenByStub
          ? `The computer installs exactly ${found.name} ${found.version}, since apt would otherwise choose Ubuntu's package for the snap. It cannot be built once ${declared.uri} has dropped that version.`
          : `The computer installs the version of ${found.name} that ${declared.uri} serves when it is built; ${found.version} was captured.`,
        ...vendor.leftOut.map(({ reason }) => `A source of ${found.name} is left out: ${reason}.`),
        ...limitations,
      ],
    };
  }

  if (packageUrl !== undefined) {
    const file = requirePackageFile(found);
    const download = planDownload(file, packageUrl);
    const depends = dependenciesOfFile(found, file.depends, base);
    const { apt, limitations } = companionsOf(found, withLibraries, depends, request);
    return {
      method: "package_file",
      apt: [...depends, ...apt],
      download,
      supports: download.architecture ? [download.architecture] : BOTH,
      limitations: [
        `The bundle does not contain ${file.name}: it is downloaded from --package-url and must have the captured SHA-256. If the vendor's site refuses scripts, host the file yourself and give that address, provided that its licence permits this.`,
        ...limitations,
      ],
    };
  }

  if (isSnapStub(found.name, base)) return refuseSnapStub(found, base);
  if (!request.byName) return refuseUninstallable(found, vendor, system, base);
  const { apt, limitations } = companionsOf(found, program, [], request);
  return {
    method: "by_name",
    apt: [found.name, ...apt],
    supports: BOTH,
    limitations: [
      `--by-name installs ${found.name} from the ${distributionTitle(base)} archive, which is not where the captured ${found.version} is known to come from. That archive may lack it, or have a version that looks different and keeps its files differently.`,
      ...limitations,
    ],
  };
}

function requirePackageNames(names: readonly string[]): void {
  const invalid = names.find((name) => !PACKAGE_NAME.test(name.replace(/[/=][\w.+~:-]+$/, "")));
  if (invalid === undefined) return;
  throw refusal(
    "package_name_invalid",
    `${JSON.stringify(invalid)} is not the name of an apt package.`,
    "Use lower-case letters, digits and + - . as apt does.",
  );
}

/** How a fresh computer on `request.base` gets the application, or a refusal that says why it cannot. */
export function planInstall(application: Application, request: InstallRequest): PlannedInstall {
  if (request.packageUrl !== undefined) requireDownloadUrl(request.packageUrl);
  let route = routeFor(application, request);
  if (route instanceof ReaError) {
    if (!request.allowHostOnly || request.packageUrl !== undefined) throw route;
    const consequence = "The bundle does not install the application, so it runs only where that is installed already.";
    route = { method: "host", apt: [], supports: BOTH, limitations: [`${route.message} ${consequence}`] };
  }

  const { method, sources = [], download = null, supports, limitations } = route;
  const found = application.package.kind === "dpkg" ? application.package : undefined;
  // A recipe lists the application's own package too, which the route has dealt with.
  const extra = (request.extraPackages ?? []).filter((name) => name !== found?.name);
  const apt = [...new Set([...route.apt, ...extra].map((name) => nameOnBase(name, request.base)))];
  requirePackageNames(apt);
  const installed = found ? { name: found.name, version: found.version } : null;
  return { install: { method, base: request.base, package: installed, apt, sources, download, supports }, limitations };
}
