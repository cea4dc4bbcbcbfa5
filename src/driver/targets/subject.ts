import type { Connections } from "../connections";
import { DriverError } from "../errors";
import type { Context } from "../observing/contexts";
import type { WindowSelector } from "../schemas";
import { hasWindowManager, requestActivation, waitForWindows } from "../x11/windows";
import { type Application, type AppWindow, findApplication, listApplications, requireUnblocked } from "./applications";
import { isSameProcess, processIdentity } from "./process-identity";

const ACTIVATION_TIMEOUT_MS = 3000;

/** The window that a request is about. */
export interface Subject {
  application: Application;
  window: AppWindow;
  context?: Context;
}

export interface SubjectInput {
  app?: string;
  window?: WindowSelector;
  contextToken?: string;
}

export function stale(reason: string): DriverError {
  return new DriverError("stale_target", `The context is stale: ${reason}.`);
}

export async function identityOf(connections: Connections, { pid }: Application) {
  return processIdentity(pid, (await connections.display())?.sharesPids ?? true);
}

/** The dialog that takes all input meant for `window`, if one is open. */
export function modalOver({ windows }: Application, window: AppWindow): AppWindow | undefined {
  const owned = (dialog: AppWindow): boolean => {
    const owner = windows.find(({ client }) => client && client.id === dialog.client?.transientFor);
    return owner ? owner === window : !window.dialog;
  };
  return windows.findLast((each) => each.modal && !each.minimized && each !== window && owned(each));
}

/** The window that a person would be working in: the active one, else the newest, and any modal dialog over it. */
export function currentWindow(application: Application, among = application.windows): AppWindow {
  let window = among.find(({ active }) => active) ?? among.findLast(({ minimized }) => !minimized) ?? among[0];
  if (!window) throw new DriverError("window_not_found", `${application.name} has no window.`);
  for (const _ of application.windows) window = modalOver(application, window) ?? window;
  return window;
}

function selectWindow(application: Application, selector: WindowSelector): AppWindow {
  const { windows, pid } = application;
  const title = selector.title?.toLowerCase();
  const exact = windows.filter((each) => each.title.toLowerCase() === title);
  const matches = (exact.length > 0 ? exact : windows).filter(
    (each) =>
      (selector.index ?? each.index) === each.index &&
      (selector.id === undefined || selector.id === `linux:${pid}:window:${each.index}`) &&
      each.title.toLowerCase().includes(title ?? ""),
  );
  if (matches.length === 1 && matches[0]) return matches[0];
  const candidates = (matches.length > 0 ? matches : windows)
    .slice(0, 20)
    .map(({ index, title }) => ({ index, title }));
  const listed = candidates.map((each) => `${each.index} "${each.title}"`).join(", ");
  throw matches.length > 1
    ? new DriverError("ambiguous_target", `Several windows match: ${listed}.`, {
        remediation: "Select one by its index.",
        details: { candidates },
      })
    : new DriverError("window_not_found", `${application.name} has no such window. It has: ${listed}.`);
}

async function subjectOfContext(connections: Connections, context: Context, input: SubjectInput): Promise<Subject> {
  const { bindings } = context;
  const application = (await listApplications(connections)).find(({ windows }) =>
    windows.some(({ key }) => key === context.windowKey),
  );
  const window = application?.windows.find(({ key }) => key === context.windowKey);
  if (bindings.graphicalSessionId !== connections.id) throw stale("it comes from another desktop");
  if (!application || !window) throw stale("its window has closed");
  if (!isSameProcess(bindings.process, await identityOf(connections, application)))
    throw stale("its process was replaced");
  requireUnblocked(application);
  if (input.app !== undefined) {
    const wanted = input.app.toLowerCase();
    const byName = application.names.some((name) => name.toLowerCase().includes(wanted));
    if (!byName && (await findApplication(connections, input.app)).id !== application.id)
      throw stale(`it belongs to ${application.id}`);
  }
  if (input.window && selectWindow(application, input.window) !== window) throw stale("it belongs to another window");
  return { application, window, context };
}

export async function findSubject(connections: Connections, input: SubjectInput): Promise<Subject> {
  if (input.contextToken !== undefined)
    return subjectOfContext(connections, connections.contexts.find(input.contextToken), input);
  if (input.app === undefined) {
    throw new DriverError("invalid_argument", "No application is named.", {
      remediation: "Give app (--app) or contextToken (--context).",
    });
  }
  const application = await findApplication(connections, input.app);
  if (input.window) return { application, window: selectWindow(application, input.window) };
  const wanted = input.app.toLowerCase();
  const byName = application.names.some((name) => name.toLowerCase().includes(wanted));
  const titled = byName ? [] : application.windows.filter(({ title }) => title.toLowerCase().includes(wanted));
  return { application, window: currentWindow(application, titled.length > 0 ? titled : undefined) };
}

/** The same application and window as they are now. Each is undefined once it has gone. */
export async function refreshed(connections: Connections, subject: Subject): Promise<Partial<Subject>> {
  const { key } = subject.window;
  const all = await listApplications(connections);
  const application =
    all.find(({ windows }) => windows.some((each) => each.key === key)) ??
    all.find(({ pid }) => pid !== 0 && pid === subject.application.pid);
  return { application, window: application?.windows.find((each) => each.key === key), context: subject.context };
}

/** Shows, raises and focuses the window. Where that cannot be done, the subject comes back as it is. */
export async function restore(connections: Connections, subject: Subject, signal: AbortSignal): Promise<Subject> {
  const x = (await connections.display())?.x;
  const { client } = subject.window;
  if (!x || !client || (client.active && client.viewable && (await hasWindowManager(x)))) return subject;
  await requestActivation(x, client.id);
  const wanted = [client.id, modalOver(subject.application, subject.window)?.client?.id];
  await waitForWindows(x, (all) => all.some(({ id, active, viewable }) => wanted.includes(id) && active && viewable), {
    timeoutMs: ACTIVATION_TIMEOUT_MS,
    signal,
  });
  const { application, window } = await refreshed(connections, subject);
  if (!application || !window) throw new DriverError("window_not_found", "The window has closed.");
  return { ...subject, application, window };
}
