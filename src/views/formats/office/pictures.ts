import type { Properties } from "./elements";
import type { Package } from "./package";

/** A picture by its content, where the package holds it, and otherwise by its address. */
export function pictureOf(parts: Package, href: string): Properties {
  const name = parts.nameOf(href.replace(/^\.\//, ""));
  if (!parts.entry(name)) return { href };
  parts.leaveOut(name);
  return { sha256: parts.hashOf(name) };
}
