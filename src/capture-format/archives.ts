import type { AptSource, Distribution } from "./application";

export const UBUNTU_24_04: Distribution = { id: "ubuntu", name: "Ubuntu", version: "24.04", codename: "noble" };

type Repository = Pick<AptSource, "uri" | "suite" | "origin" | "codename">;

export interface Archive {
  distribution: string;
  codename: string;
}

const CANONICAL_ARCHIVE = /^https?:\/\/(([\w-]+\.)*archive|security|ports)\.ubuntu\.com(:\d+)?\//;

const squeezed = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, "");

export function distributionTitle({ name, version, codename }: Distribution): string {
  return `${name} ${version ?? codename ?? ""}`.trim();
}

function distributionServedBy({ origin, uri }: Repository, host: Distribution | null): string | undefined {
  if (origin === undefined) return CANONICAL_ARCHIVE.test(`${uri}/`) ? "ubuntu" : undefined;
  if (origin === "Ubuntu") return "ubuntu";
  if (origin === "Debian") return "debian";
  if (origin?.startsWith("Debian ")) return squeezed(origin);
  if (!origin || !host) return undefined;
  const ownNames = [host.id, host.name, `${host.id} os release`].map(squeezed);
  return ownNames.includes(squeezed(origin)) ? host.id : undefined;
}

/** The distribution release whose own archive this is, its update and security suites included. Not so for a vendor's. */
export function archiveOf(repository: Repository, host: Distribution | null): Archive | undefined {
  const distribution = distributionServedBy(repository, host);
  if (!distribution) return undefined;
  const codename = (repository.codename ?? repository.suite).replace(/[-/](updates|security|backports|proposed)$/, "");
  return { distribution, codename };
}

export function isArchiveOfBase(archive: Archive | undefined, base: Distribution): boolean {
  return archive?.distribution === base.id && archive.codename === base.codename;
}

export function isUbuntuPro({ origin, uri }: Repository): boolean {
  return /^Ubuntu(ESM|FIPS|CIS|CC|Realtime|ROS)/.test(origin ?? "") || /^\w+:\/\/esm\.ubuntu\.com[:/]/.test(`${uri}/`);
}

/** Removes the user name and password from every URI in `text`. */
export function withoutCredentials(text: string): string {
  return text.replace(/(:\/\/)[^/\s]*@/g, "$1");
}
