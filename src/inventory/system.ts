import type { Application, Distribution } from "../capture-format/application";
import { bytesOf } from "./files";

export function parseOsRelease(text: string): Distribution | null {
  const value = (key: string): string | null =>
    new RegExp(`^${key}=(["']?)(.*)\\1\\s*$`, "m").exec(text)?.[2]?.trim() || null;
  const id = value("ID");
  if (!id) return null;
  const parent = ["ubuntu", "debian"]
    .map((parentId) => ({ id: parentId, codename: value(`${parentId.toUpperCase()}_CODENAME`) ?? "" }))
    .find(({ codename }) => codename);
  return {
    id,
    name: (value("NAME") ?? id).replace(" GNU/Linux", ""),
    version: value("VERSION_ID"),
    codename: value("VERSION_CODENAME"),
    ...(parent && parent.id !== id && { derived_from: parent }),
  };
}

export function describeSystem(): Application["system"] {
  const osRelease = bytesOf("/etc/os-release") ?? bytesOf("/usr/lib/os-release");
  return {
    distribution: parseOsRelease(osRelease?.toString() ?? ""),
    architecture: process.arch === "x64" ? "amd64" : process.arch,
  };
}
