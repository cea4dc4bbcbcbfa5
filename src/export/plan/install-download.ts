import type { PlannedDownload } from "../../bundle/install-schema";
import type { DpkgPackage, PackageFile } from "../../capture-format/application";
import { refusal } from "../../core/errors";
import { shellQuote } from "../../core/shell-quote";

/** The refusals never repeat the URL: one that is malformed may hold a password in any place. */
export function requireDownloadUrl(url: string): void {
  const authority = /^https?:\/\/([^/?#]*)/.exec(url)?.[1];
  if (authority?.includes("@")) {
    throw refusal(
      "package_url_has_credentials",
      "--package-url holds a user name or password, and a bundle never carries one.",
      "Give a URL that the computer can download without them.",
    );
  }
  if (!authority || /[\s\p{Cc}\\]/u.test(url) || !URL.canParse(url)) {
    throw refusal(
      "package_url_invalid",
      "--package-url is not written as an http:// or https:// URL.",
      "Give the whole URL of the .deb file, with any space written as %20.",
    );
  }
}

export function requirePackageFile(found: DpkgPackage): PackageFile {
  if (found.package_file) return found.package_file;
  throw refusal(
    "package_file_missing",
    `--package-url was given, but the capture recorded no package file for ${found.name}. ${found.package_file_reason ?? ""}`.trim(),
    "Capture again with --package-file naming the .deb file that it was installed from.",
  );
}

export function planDownload(file: PackageFile, url: string): PlannedDownload {
  const { architecture } = file;
  if (architecture !== "amd64" && architecture !== "arm64" && architecture !== "all") {
    throw refusal(
      "package_file_architecture",
      `${file.name} is built for ${architecture}, and a computer is amd64 or arm64.`,
      "Install the package for one of those, and capture again.",
    );
  }
  // The name also goes into a bundle's paths and a Dockerfile, which take fewer characters than a folder does.
  const name = file.name.replace(/[^\w.+~-]/g, "_").replace(/^[.-]+/, "") || "package.deb";
  return { url, sha256: file.sha256, to: `vendor/${name}`, architecture: architecture === "all" ? null : architecture };
}

/** install-package.sh. It runs as root, without a network, in the folder that `download.to` is relative to. */
export function installPackageScript(download: PlannedDownload): string {
  const file = shellQuote(download.to);
  return `#!/bin/sh\nset -eu\nDEBIAN_FRONTEND=noninteractive dpkg -i ${file}\nrm -f ${file}\n`;
}
