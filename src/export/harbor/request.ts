import type { Target } from "../../bundle/manifest";
import { refusal } from "../../core/errors";
import type { ScreenSize } from "../../core/screen-size";
import type { ToolSet } from "../../core/tool-set";

export interface HarborRequest {
  screen?: ScreenSize | undefined;
  tools?: ToolSet | undefined;
  /** One script or action log for each task, in the tasks' order, or none at all. */
  solutions?: readonly string[] | undefined;
  baseImage?: string | undefined;
  /** The name under which one shared image will be built. Without it, each task builds its own. */
  image?: string | undefined;
}

function requireImageName(flag: string, name: string): void {
  if (/^[a-z0-9][\w.:/-]{0,254}(@sha256:[0-9a-f]{64})?$/.test(name)) return;
  throw refusal(
    "image_name_invalid",
    `${flag} is not the name of a container image.`,
    "Give one such as debian:12 or registry.example.com/team/image:1, without a scheme or credentials.",
  );
}

/** Refuses an image's name that is not one, and Harbor's options beside another target. */
export function requireHarborRequest({ solutions, baseImage, image, tools }: HarborRequest, target: Target): void {
  for (const [flag, value] of Object.entries({
    "--solution": solutions?.[0],
    "--base-image": baseImage,
    "--image": image,
    "--tools": tools,
  })) {
    if (value === undefined) continue;
    if (target !== "harbor")
      throw refusal("harbor_option", `${flag} is for Harbor tasks only.`, "Add --target harbor, or leave it out.");
    if (flag.endsWith("image")) requireImageName(flag, value);
  }
}
