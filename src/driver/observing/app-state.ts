import { randomUUID } from "node:crypto";
import { type Element, focusedIn, shownStates } from "../atspi/element";
import type { Connections } from "../connections";
import { DriverError, type DriverErrorJson } from "../errors";
import type { Box } from "../geometry";
import { describeApplication, describeWindow } from "../targets/applications";
import { identityOf, modalOver, type Subject } from "../targets/subject";
import { type Bindings, CONTEXT_LIFETIME_MS } from "./contexts";
import { fingerprintOf, nameOf, outlineOf } from "./outline";
import { windowScreenshot } from "./screenshots";
import { noTreeError, readWindowTree, type WindowTree } from "./window-tree";

const MAX_ELEMENT_NAME = 40;

export interface StateOptions {
  captureScreenshot?: boolean;
  includeHidden?: boolean;
  includeElements?: boolean;
}

export type AppState = Awaited<ReturnType<typeof observe>>;

function describeElement(element: Element, index: number, origin: Box) {
  const { role, box } = element;
  const bounds = box ? { ...box, x: box.x - origin.x, y: box.y - origin.y } : null;
  return {
    index,
    role,
    name: [...nameOf(element)].slice(0, MAX_ELEMENT_NAME).join(""),
    states: shownStates(element),
    bounds,
  };
}

/** A window's tree and picture, and a context for acting on them. What cannot be had is named in `issues`. */
export async function observe(
  connections: Connections,
  subject: Subject,
  options: StateOptions,
  signal: AbortSignal,
  known?: WindowTree,
) {
  const { application, window } = subject;
  const issues: DriverErrorJson[] = [];
  const asIssue = (error: unknown): undefined => {
    if (!(error instanceof DriverError) || signal.aborted || error.code === "session_unavailable") throw error;
    issues.push(error.toJSON());
    return undefined;
  };
  const desktopEpoch = connections.contexts.epoch;
  const [tree, screenshot] = await Promise.all([
    known ?? readWindowTree(connections, subject, { signal, includeHidden: options.includeHidden }).catch(asIssue),
    options.captureScreenshot === false ? undefined : windowScreenshot(connections, subject, signal).catch(asIssue),
  ]);
  if (tree?.application.toolkit === "browser" && tree.elements.length === 1) asIssue(noTreeError(application.name));
  const modal = modalOver(application, window);
  if (modal) asIssue(blockedByDialog(modal.title));
  const outline = tree && outlineOf(tree);
  const listed = outline?.listed ?? [];
  const focused = focusedIn(listed);
  const described = describeWindow(application, window);
  const bindings: Bindings = {
    brokerGeneration: connections.generation,
    providerGeneration: connections.generation,
    graphicalSessionId: connections.id,
    process: await identityOf(connections, application),
    appId: application.id,
    window: { id: described.id, ownerPid: application.pid },
    snapshotId: randomUUID(),
    desktopEpoch,
  };
  const { token, expiresAt } = connections.contexts.issue({
    bindings,
    windowKey: window.key,
    screenshotScale: screenshot?.scale ?? 1,
    fingerprints: tree ? listed.map((element) => fingerprintOf(tree, element)) : [],
  });
  const time = (at: number): string => new Date(at).toISOString();
  return {
    context: { token, issuedAt: time(expiresAt - CONTEXT_LIFETIME_MS), expiresAt: time(expiresAt) },
    bindings,
    snapshot: {
      id: bindings.snapshotId,
      app: describeApplication(application),
      window: described,
      treeText: outline?.text ?? "",
      elementCount: listed.length,
      focusedElementRef: focused ? `element:${listed.indexOf(focused)}` : null,
      desktopEpoch,
      truncated: Boolean(outline?.cuts.length),
      truncationReasons: outline?.cuts ?? [],
      ...(options.includeElements && {
        elements: listed.map((element, index) => describeElement(element, index, window.bounds)),
      }),
    },
    screenshot: screenshot ?? null,
    issues,
  };
}

export function blockedByDialog(title: string): DriverError {
  return new DriverError("window_unavailable", `The dialog "${title}" takes all input meant for this window.`, {
    remediation: "Read the application's state without naming a window, and answer the dialog.",
  });
}
