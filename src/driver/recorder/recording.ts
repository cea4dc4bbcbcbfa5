import { within } from "../../core/within";
import { Connections } from "../connections";
import type { DesktopAccess } from "../desktop-access";
import type { LogStep } from "../log/step";
import { WrittenFiles } from "../log/written-files";
import { ContextStore } from "../observing/contexts";
import { activeWindow, readScene, type Scene, type SceneWindow } from "../observing/scene";
import type { XConnection } from "../x11/connection";
import { required } from "../x11/input";
import { Keymap } from "../x11/keymap";
import { watchRoot, watchWindow } from "../x11/windows";
import { type Announcement, announcementIn } from "./announcements";
import { Examiner, type Secrecy } from "./examiner";
import { FocusWatch } from "./focus-watch";
import { KeyReader, type Stroke } from "./keys";
import { Lookout } from "./lookout";
import { Pointing } from "./pointing";
import { openTap, Request, type Tap, type Tapped } from "./tap";
import { type Entry, Transcript } from "./transcript";
import { BACKSPACE, TypedText } from "./typed-text";
import { windowRequestReader } from "./window-requests";

const SCENE_PROPERTIES = [
  "WM_NAME",
  ...["WM_NAME", "WM_STATE", "ACTIVE_WINDOW", "CLIENT_LIST_STACKING"].map((name) => `_NET_${name}`),
];
/** A pause this long ends a stretch of text, so that a replay waits there too. */
const TEXT_PAUSE_MS = 30_000;
const KEY_PAUSE_MS = 300;
const LAST_ANSWERS_MS = 15_000;

/** What is learnt about the desktop before the first event can be understood. */
async function prepare(connections: Connections, signal: AbortSignal) {
  const x = await connections.requireDisplay("recording");
  const [xkb, atoms, focus, readWindowRequest] = await Promise.all([
    required(x, "xkb"),
    Promise.all(SCENE_PROPERTIES.map((name) => x.atom(name))),
    FocusWatch.start(connections, signal),
    windowRequestReader(x),
  ]);
  return { x, atoms, focus, readWindowRequest, readKeymap: () => Keymap.read(x, xkb.majorOpcode) };
}

/** Listens to a desktop, and keeps what is done on it as steps. */
export class Recording {
  readonly #keys = new KeyReader();
  readonly #transcript: Transcript;
  readonly #pointing: Pointing;
  readonly #unfinished = new Set<Promise<unknown>>();
  #tap: Tap | undefined;
  /** Events are understood one after another, each once its scene and its keymap have been read. */
  #understood: Promise<void> = Promise.resolve();
  #failure: unknown;
  #scene: Promise<Scene> = Promise.resolve({ windows: [], popups: [] });
  #sceneIsQueued = false;
  #lastKeyAt = 0;
  #lastActive: SceneWindow | undefined;
  #typing: { entry: Entry; text: TypedText; examiner: Examiner } | undefined;
  /** The driver's call that is under way. Its keys and clicks are left out, since it announces its step. */
  #driverCall: { client: number; at: number; scene: Scene } | undefined;

  private constructor(
    private readonly connections: Connections,
    private readonly desktop: Awaited<ReturnType<typeof prepare>>,
    private readonly files: WrittenFiles,
    private readonly over: AbortController,
    private readonly secrecy: Secrecy,
  ) {
    this.#transcript = new Transcript(files);
    this.#pointing = new Pointing(this.#transcript, new Lookout(connections, over.signal), (work) =>
      this.#awaitLater(work),
    );
  }

  static async start(access: DesktopAccess, home: string, secrecy: Secrecy): Promise<Recording> {
    const connections = new Connections(access, new ContextStore());
    const over = new AbortController();
    const desktop = await prepare(connections, over.signal);
    // The field that has the focus from the start never announces it.
    const first = activeWindow(await readScene(connections));
    if (first) await desktop.focus.search(first).catch(() => {});
    const recording = new Recording(connections, desktop, new WrittenFiles(home), over, secrecy);
    watchRoot(desktop.x);
    recording.#readSceneAgain(Date.now());
    recording.#tap = await openTap(desktop.x, (tapped) => recording.#hear(tapped));
    recording.#readSceneAgain(Date.now());
    await recording.#scene;
    return recording;
  }

  get steps(): LogStep[] {
    return this.#transcript.steps;
  }

  /** Whether all the text so far is known to be public, or a password. */
  get isJudged(): boolean {
    return this.#unfinished.size === 0;
  }

  async countSteps(): Promise<number> {
    // The server hands over what it has recorded when it next answers.
    await this.desktop.x.sync().catch(() => {});
    await this.#understood;
    return this.steps.length;
  }

  async stop(): Promise<LogStep[]> {
    await this.#tap?.close();
    await this.#understood;
    this.#pointing.up();
    await within(LAST_ANSWERS_MS, Promise.all(this.#unfinished));
    this.files.look();
    this.over.abort();
    this.connections.close();
    if (this.#failure) throw this.#failure;
    return this.steps;
  }

  #awaitLater(work: Promise<unknown>): void {
    if (this.#unfinished.has(work)) return;
    this.#unfinished.add(work);
    void work.finally(() => this.#unfinished.delete(work));
  }

  #inTurn(understand: () => Promise<void>): void {
    this.#understood = this.#understood.then(understand).catch((error: unknown) => {
      if (this.desktop.x.isOpen) this.#failure ??= error;
    });
  }

  #readSceneAgain(at: number): void {
    if (this.#sceneIsQueued) return;
    this.#sceneIsQueued = true;
    const before = this.#scene;
    const after = before.then((old) => {
      this.#sceneIsQueued = false;
      return this.#readScene(this.desktop.x, old).catch(() => old);
    });
    this.#scene = after;
    this.#inTurn(async () => {
      const scene = await after;
      this.#lastActive = activeWindow(scene) ?? this.#lastActive;
      if (!this.#driverCall) this.#pointing.sceneChanged(at, await before, scene);
    });
  }

  async #readScene(x: XConnection, old: Scene): Promise<Scene> {
    const scene = await readScene(this.connections);
    const unwatched = scene.windows.filter(({ id }) => !old.windows.some((known) => known.id === id));
    for (const { id } of unwatched) watchWindow(x, id);
    return unwatched.length > 0 ? this.#readScene(x, scene) : scene;
  }

  #hear(tapped: Tapped): void {
    if (tapped.kind === "change") {
      if (tapped.atom === undefined || this.desktop.atoms.includes(tapped.atom)) this.#readSceneAgain(tapped.at);
      return;
    }
    const scene = this.#scene;
    // A program that has ended may have been setxkbmap or xmodmap.
    if (tapped.kind === "left") this.#lastKeyAt = 0;
    if (tapped.kind !== "key") {
      this.#inTurn(async () => this.#understand(tapped, await scene));
      return;
    }
    // The layout may have changed in any pause, and does so whenever another keyboard is used.
    const isAfterPause = tapped.at - this.#lastKeyAt > KEY_PAUSE_MS;
    const keymap = tapped.down && isAfterPause ? this.desktop.readKeymap().catch(() => undefined) : undefined;
    if (tapped.down) this.#lastKeyAt = tapped.at;
    this.#inTurn(async () => {
      const strokes = this.#keys.read(tapped, await keymap);
      if (!this.#driverCall) for (const stroke of strokes) this.#type(stroke, tapped.at, await scene);
    });
  }

  #understand(tapped: Exclude<Tapped, { kind: "key" | "change" }>, scene: Scene): void {
    if (tapped.kind === "left") {
      if (tapped.client === this.#driverCall?.client) this.#driverCall = undefined;
    } else if (tapped.kind === "request") {
      if (tapped.bytes[0] === Request.changeKeyboardMapping) this.#keys.remap(tapped.bytes, tapped.at);
      const announcement = announcementIn(tapped.bytes);
      if (announcement) this.#followDriver(announcement, { ...tapped, scene });
      const asked = this.desktop.readWindowRequest(tapped, scene);
      if (asked) this.#transcript.add(tapped.at, { scene, window: asked.window }, { actions: [asked.action] });
    } else if (!this.#driverCall) {
      if (tapped.kind === "motion") this.#pointing.move(tapped.point, scene);
      else if (tapped.down) this.#pointing.down({ ...tapped, scene, modifiers: this.#keys.takeModifiers() });
      else this.#pointing.up({ ...tapped, modifiers: this.#keys.takeModifiers() });
    }
  }

  #followDriver(announcement: Announcement, now: { client: number; at: number; scene: Scene }): void {
    if (typeof announcement === "string") {
      this.#driverCall = announcement === "begin" ? now : undefined;
      this.#pointing.interrupt();
      return;
    }
    const { at, scene } = this.#driverCall ?? now;
    const { window: named, ...action } = announcement;
    const titled = scene.windows.filter(({ window }) => window.title === named?.title);
    const window = titled.find((each) => each.window.active) ?? titled.at(-1) ?? this.#lastActive;
    if (!window) return;
    const entry = this.#transcript.add(at, { scene, window }, { actions: [action] });
    Object.assign(entry, { endedAt: now.at, byDriver: true });
    if (titled.length === 0) entry.place.window = named;
    if (action.withheld) this.secrecy.onPassword();
  }

  #type(stroke: Stroke, at: number, scene: Scene): void {
    // While the focus passes from one window to the next, none is active.
    const window = activeWindow(scene) ?? this.#lastActive;
    if (!window) return;
    this.#pointing.interrupt();
    const { last } = this.#transcript;
    const goesOn =
      this.#typing?.entry === last &&
      last?.windowId === window.id &&
      (at - last.endedAt < TEXT_PAUSE_MS || this.#typing?.text.verdict === "password");
    let typing = goesOn ? this.#typing : undefined;
    const chord = "keys" in stroke ? stroke.keys.join("+") : undefined;
    // Shift is often still down at the space after a capital.
    const inText =
      chord === "BackSpace" && typing?.text.takesBackspace
        ? BACKSPACE
        : chord === "shift+space" && typing
          ? " "
          : undefined;
    const key = "text" in stroke ? stroke.text : inText;
    if (key === undefined) {
      const keys = "keys" in stroke ? stroke.keys : [];
      const action =
        keys.length > 1
          ? ({ operation: "hotkey", input: { keys } } as const)
          : ({ operation: "pressKey", input: { key: keys[0] } } as const);
      this.#transcript.add(at, { scene, window }, { actions: [action] });
      return;
    }
    if (!typing) {
      const text = new TypedText(scene.popups.length > 0);
      const examiner = new Examiner(text, window, { ...this.desktop, ...this.secrecy });
      typing = this.#typing = { entry: this.#transcript.add(at, { scene, window }, text), text, examiner };
    }
    typing.text.keys.push(key);
    typing.entry.endedAt = at;
    this.#awaitLater(typing.examiner.examine(at));
  }
}
