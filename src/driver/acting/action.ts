import { type Element, flatten } from "../atspi/element";
import { DriverError } from "../errors";
import { blockedByDialog } from "../observing/app-state";
import { fingerprintOf, type Outline, outlineOf } from "../observing/outline";
import { meansNoTree, readWindowTree, type WindowTree } from "../observing/window-tree";
import type { Call, LoggedStep } from "../operation";
import type { ElementTarget } from "../schemas";
import { select, selectorOf } from "../targets/selectors";
import { modalOver, type Subject, stale } from "../targets/subject";
import { isGrabbedByAnother } from "../x11/grab";
import { waitUntilSettled } from "../x11/settle";
import { ping, unlessGone } from "../x11/windows";
import { untilIdle } from "./idle";

const ANSWER_TIMEOUT_MS = 5000;
const SETTLE_TIMEOUT_MS = 2000;
const QUIET_MS = 50;
/** A browser draws and describes its pages in other processes, after the one that answers pings has finished. */
const BROWSER_QUIET_MS = 200;
const READ_BACK_TIMEOUT_MS = 500;
const BROWSER_READ_BACK_TIMEOUT_MS = 4000;

export interface View {
  tree: WindowTree;
  outline: Outline;
}

/** One action on one window: finding its targets, and waiting for its effect. */
export class Action {
  /** What replaces parts of the input in the action log. */
  readonly logged: LoggedStep["input"] = {};
  /** The text must stay out of the log. */
  secret = false;
  dispatched = false;
  /** False when the screen was still changing at the end. Undefined until something has been waited for. */
  settled: boolean | undefined;
  #view: Promise<View> | undefined;
  #showsBrowserTree = false;

  constructor(
    readonly call: Call,
    readonly subject: Subject,
  ) {}

  get connections() {
    return this.call.connections;
  }

  get signal() {
    return this.call.signal;
  }

  get inBrowser(): boolean {
    return this.#showsBrowserTree || this.subject.application.names.some((name) => /chrom|firefox/i.test(name));
  }

  dispatch(): void {
    this.call.dispatch();
    this.dispatched = true;
    this.settled = undefined;
    this.#view = undefined;
  }

  forgetView(): void {
    this.#view = undefined;
  }

  /** The window's elements since the last thing that was dispatched. */
  view(): Promise<View> {
    this.#view ??= readWindowTree(this.connections, this.subject, { signal: this.signal }).then((tree) => {
      this.#showsBrowserTree = tree.application.toolkit === "browser";
      return { tree, outline: outlineOf(tree) };
    });
    return this.#view;
  }

  /** For what can be done without a tree. An application that has one but does not answer is still an error. */
  async viewIfAny(): Promise<View | undefined> {
    try {
      return await this.view();
    } catch (error) {
      if (meansNoTree(error)) return undefined;
      throw error;
    }
  }

  #byIndex({ tree }: View, { elementIndex, ref }: ElementTarget): Element {
    const { context } = this.subject;
    const index = elementIndex ?? Number(/^element:(\d+)$/.exec((typeof ref === "object" ? ref.ref : ref) ?? "")?.[1]);
    if (!context) {
      throw new DriverError("interaction_context_invalid", "An element index means nothing without its context.", {
        remediation: "Give contextToken (--context), or describe the element by role and name.",
      });
    }
    const fingerprint = context.fingerprints[index];
    if (!fingerprint)
      throw new DriverError(
        "element_not_found",
        `That state has no element ${elementIndex ?? JSON.stringify(ref).slice(0, 100)}.`,
      );
    const element = tree.elements.find((each) => fingerprintOf(tree, each) === fingerprint);
    if (!element) throw stale(`element ${index} has been hidden, changed or replaced`);
    return element;
  }

  /** The element that the input's `field` names. */
  async element(field: string, target: ElementTarget): Promise<Element> {
    const view = await this.view();
    const byIndex = target.elementIndex !== undefined || target.ref !== undefined;
    const element = byIndex ? this.#byIndex(view, target) : select(view.outline, target);
    this.logged[field] = { kind: "element", ...selectorOf(view.outline, element) };
    this.secret ||= field === "target" && flatten(element).some(({ secret }) => secret);
    return element;
  }

  /** Refuses a window that cannot take input now. Input for a frozen one would queue up and strike later. */
  async requireReady(): Promise<void> {
    const { application, window } = this.subject;
    const modal = modalOver(application, window);
    if (modal) throw blockedByDialog(modal.title);
    await this.awaitApplication();
  }

  /** Why keys and clicks would go to another program although they are aimed at this window. */
  async diversion(code: "window_not_focused" | "window_unavailable"): Promise<DriverError | undefined> {
    const x = await this.connections.requireDisplay("input");
    if (!(await isGrabbedByAnother(x, this.subject.application.pid))) return undefined;
    return new DriverError(code, "Another program's menu or lock screen takes all input.", {
      remediation: "Press Escape to close a menu, then ask again.",
    });
  }

  /** Waits until the application has read all input so far. False when it has no way of saying so. */
  async awaitApplication(): Promise<boolean> {
    const x = (await this.connections.display())?.x;
    const { application, window } = this.subject;
    if (!x || !window.client) return false;
    const answered = await ping(x, window.client.id, { timeoutMs: ANSWER_TIMEOUT_MS, signal: this.signal });
    if (answered === false) throw new DriverError("app_unavailable", `${application.name} does not answer.`);
    return answered === true;
  }

  /** Waits until the application is idle and the screen is still. A busy application draws nothing, so both are needed. */
  async settle(): Promise<void> {
    if (this.settled !== undefined) return;
    const { x, rootless } = (await this.connections.display()) ?? {};
    const { signal } = this;
    const deadline = performance.now() + SETTLE_TIMEOUT_MS;
    if (!x) return this.#settleByTree(deadline);

    const answers = await this.awaitApplication();
    const quietMs = this.inBrowser || !answers ? BROWSER_QUIET_MS : QUIET_MS;
    for (let wasBusy = true; wasBusy; ) {
      const wait = { quietMs, timeoutMs: deadline - performance.now(), signal };
      // Without a screen only the window can be watched, and the action may have closed it.
      this.settled = rootless
        ? ((await waitUntilSettled(x, { ...wait, window: this.subject.window.client?.id }).catch(unlessGone)) ?? true)
        : await waitUntilSettled(x, wait);
      const askedAt = performance.now();
      await this.awaitApplication();
      wasBusy = this.settled && performance.now() - askedAt > QUIET_MS / 4 && askedAt < deadline;
    }
    this.forgetView();
  }

  /** As `awaitApplication`, and in a browser also until the page has dealt with the input. */
  async awaitPage(): Promise<void> {
    await this.awaitApplication();
    if (this.inBrowser) await untilIdle(this.connections, this.subject.application.pid, this.signal);
  }

  async #settleByTree(deadline: number): Promise<void> {
    for (let before: string | undefined; !this.settled && performance.now() < deadline; await Bun.sleep(QUIET_MS)) {
      this.#view = undefined;
      const now = (await this.viewIfAny())?.outline.text ?? "";
      this.settled = now === before;
      before = now;
    }
    this.settled ??= false;
  }

  /** Settles, then asks `check` until it holds. Applications tell of a change a little after they show it. */
  async readBack(check: () => Promise<boolean | undefined>): Promise<boolean> {
    await this.settle();
    const deadline = performance.now() + (this.inBrowser ? BROWSER_READ_BACK_TIMEOUT_MS : READ_BACK_TIMEOUT_MS);
    for (; ; await Bun.sleep(25)) {
      this.signal.throwIfAborted();
      const held = await check();
      if (held !== false || performance.now() > deadline) return held === true;
    }
  }
}
