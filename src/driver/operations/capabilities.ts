import * as z from "zod";
import { VERSION } from "../../core/version";
import { type Connections, noWholeScreen, WAYLAND_REMEDY } from "../connections";
import { DriverError, errorJsonOf } from "../errors";
import { defineOperation } from "../operation";

export const PROVIDER = "rea-linux";
type Permission = "granted" | "denied" | "unknown" | "not_required";

/** What works in this session, found by connecting and not by assuming. */
async function probe(connections: Connections) {
  const problems: unknown[] = [];
  const display = await connections.display().catch((error) => void problems.push(error));
  const reachable = problems.length === 0;
  const wayland = reachable && !display;
  const registry = await connections.registry();
  const listed =
    registry instanceof DriverError
      ? registry
      : await registry.applications().catch((error: Error) => new DriverError("accessibility_error", error.message));
  const tree = reachable && !(listed instanceof DriverError);
  if (listed instanceof DriverError) problems.push(listed);
  if (wayland) {
    const message = "Wayland allows no screenshots, pointer or keyboard.";
    problems.push(new DriverError("unsupported_capability", message, { remediation: WAYLAND_REMEDY }));
  }
  if (display?.rootless) problems.push(noWholeScreen());
  const pointer = Boolean(await display?.x.extension("xtest"));
  const keyboard = pointer && Boolean(await display?.x.extension("xkb"));
  const screenshots = Boolean(display);
  const observation = screenshots || tree;
  const permissions: Record<"accessibility" | "screenshots", Permission> = {
    accessibility: listed instanceof DriverError ? "denied" : "granted",
    screenshots: wayland ? "not_required" : screenshots ? "granted" : "denied",
  };
  return {
    platform: "linux",
    provider: PROVIDER,
    providerVersion: VERSION,
    operations: {
      capabilities: true,
      permissions: true,
      listApps: observation,
      listWindows: observation,
      getAppState: observation,
      click: pointer || tree,
      performSecondaryAction: tree,
      scroll: pointer,
      drag: pointer,
      typeText: keyboard,
      pressKey: keyboard,
      hotkey: keyboard,
      pasteText: keyboard,
      setValue: tree,
      waitFor: observation,
      screenshot: screenshots && !display?.rootless,
      act: keyboard && !display?.rootless,
    },
    permissions,
    supports: {
      sessionType: wayland ? "wayland" : display ? "x11" : "none",
      observation: { accessibilityTree: tree, screenshots },
      actions: { semanticActions: tree, syntheticPointer: pointer, syntheticKeyboard: keyboard, clipboard: keyboard },
    },
    issues: problems.map(errorJsonOf),
  };
}

export type Capabilities = Awaited<ReturnType<typeof probe>>;

export const capabilities = defineOperation({
  description: "Says which operations work on this desktop, and why the others do not.",
  input: z.strictObject({}),
  mutation: false,
  run: ({ connections }) => probe(connections),
});

export const permissions = defineOperation({
  description: "Says whether the accessibility tree and screenshots are available.",
  input: z.strictObject({ id: z.enum(["accessibility", "screenshots"]).optional() }),
  mutation: false,
  async run({ connections }, { id }) {
    const all = (await probe(connections)).permissions;
    return { permissions: id ? { [id]: all[id] } : all };
  },
});

export function readinessOf({ operations, issues }: Capabilities) {
  if (issues.length === 0 && Object.values(operations).every(Boolean)) return "ready";
  if (operations.listApps) return "capability_reduced";
  return issues.some(({ code }) => code === "session_unavailable") ? "unavailable" : "operator_action_required";
}
