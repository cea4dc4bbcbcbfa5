import { Option } from "@commander-js/extra-typings";
import { TARGETS } from "../bundle/manifest";
import type { ToolSet } from "../core/tool-set";

/** Of the commands that choose a target themselves unless they are told one. */
export function targetOption() {
  const text = "the kind of bundle (default: agentenv if it can grade the task, else harbor)";
  return new Option("--target <target>", text).choices(TARGETS);
}

interface BundleOptions {
  target?: (typeof TARGETS)[number];
  byName?: boolean;
  baseImage?: string;
  image?: string;
  tools?: ToolSet;
}

/** The options that a build passes on to its export. */
export function bundleOptionsOf({ target, byName, baseImage, image, tools }: BundleOptions): BundleOptions {
  return { target, byName, baseImage, image, tools };
}
