import type { PictureView } from "../picture/picture";
import type { Properties } from "./elements";
import type { Package } from "./package";

/** A part by its content: a still picture by its `pixels`, which survive being encoded again, and any other by its hash. */
export function contentOf(parts: Package, name: string): Properties {
  const entry = parts.entry(name);
  const picture = entry?.format === "picture" ? (entry.view as PictureView | null) : null;
  parts.leaveOut(name);
  return picture && !picture.frames ? { pixels: picture.pixels } : { sha256: parts.hashOf(name) };
}

/** A picture by its content, where the package holds it, and otherwise by its address. */
export function pictureOf(parts: Package, href: string): Properties {
  const name = parts.nameOf(href.replace(/^\.\//, ""));
  return parts.entry(name) ? contentOf(parts, name) : { href };
}
