import { unlessRefused } from "../atspi/application";
import { readField } from "../atspi/text-field";
import type { SceneWindow } from "../observing/scene";
import type { XConnection } from "../x11/connection";
import { ping } from "../x11/windows";
import { type Field, type FocusWatch, type Holder, patiently } from "./focus-watch";
import { BACKSPACE, corrected, type TypedText } from "./typed-text";

const ANSWER_TIMEOUT_MS = 30_000;
const LOOK_INTERVAL_MS = 100;
/** A browser announces its focus and its text from another process, some time after it has read the keys. */
const BROWSER_DELAYS_MS = [200, 300, 500, 1000];

export interface Secrecy {
  prompt: string;
  /** A script is written to be shared, whereas a person may type a password of their own. */
  byPerson: boolean;
  onPassword(): void;
}

/**
 * Decides whether typed text went to a password field. Keys are heard after the fact, when the focus may have moved on, so
 * text is public only if no password field had the focus meanwhile, or if an ordinary field is seen to hold it. Where
 * neither is known, text that the prompt states is public too, since the prompt is. A terminal, and an application without
 * a tree, have no password fields to tell. What a person types there is kept, and marked for them to judge.
 */
export class Examiner {
  readonly #holders = new Set<Holder>();
  /** When the first key came that has not been looked into. */
  #unexaminedSince: number | undefined;
  #searched = false;
  #wasOrdinary = false;
  #sawSecret = false;
  #sawOpaque = false;
  #work: Promise<void> | undefined;

  constructor(
    private readonly text: TypedText,
    private readonly window: SceneWindow,
    private readonly context: { x: XConnection; focus: FocusWatch } & Secrecy,
  ) {}

  /** To be called with the time of each key. Resolves when all the keys so far have been judged. */
  examine(at: number): Promise<void> {
    if (this.text.verdict === "password") return Promise.resolve();
    this.text.verdict = undefined;
    this.#unexaminedSince ??= at;
    this.#work ??= this.#keepUp();
    return this.#work;
  }

  async #keepUp(): Promise<void> {
    let isPublic = false;
    for (let since = this.#unexaminedSince; since !== undefined; since = this.#unexaminedSince) {
      if (isPublic) await Bun.sleep(LOOK_INTERVAL_MS);
      this.#unexaminedSince = undefined;
      const from = since;
      // When the desktop has gone, what was last known of the field decides.
      isPublic = await patiently(() => this.#isPublic(from)).catch(() => this.#wasOrdinary);
      isPublic ||= !this.#sawSecret && this.context.prompt.includes(this.text.keys.join(""));
      if (!isPublic) break;
    }
    this.#work = undefined;
    const { byPerson, focus, prompt } = this.context;
    const isBlind = this.#sawOpaque || (this.#searched && !focus.hasTree(this.window));
    const isDoubtful = byPerson && isBlind && !prompt.includes(this.text.keys.join(""));
    this.text.verdict = !isPublic ? "password" : isDoubtful ? "doubtful" : "public";
    if (!isPublic) this.context.onPassword();
  }

  async #isPublic(since: number): Promise<boolean> {
    const { x, focus } = this.context;
    const keys = [...this.text.keys];
    await ping(x, this.window.id, { timeoutMs: ANSWER_TIMEOUT_MS });
    if (!(await focus.isKnown()) && !this.#searched) {
      for (const field of await focus.search(this.window)) this.#holders.add(Promise.resolve(field));
      this.#searched = true;
    }
    const fieldsSoFar = (): Promise<(Field | undefined)[]> => {
      for (const holder of focus.holdersSince(since)) this.#holders.add(holder);
      return Promise.all(this.#holders);
    };
    const inBrowser = (await fieldsSoFar()).some((field) => field?.application.toolkit === "browser");
    for (const delayMs of inBrowser ? BROWSER_DELAYS_MS : [0]) {
      if (delayMs) await Bun.sleep(delayMs);
      const fields = await fieldsSoFar();
      this.#wasOrdinary = fields.every((field) => field?.secret === false);
      this.#sawSecret = fields.some((field) => field?.secret);
      this.#sawOpaque = fields.some((field) => field?.isOpaque);
      const wanted = !this.#wasOrdinary || inBrowser || keys.includes(BACKSPACE);
      if (
        wanted &&
        (await this.#isShown(
          keys,
          fields.filter((field) => field !== undefined),
        ))
      )
        return true;
    }
    // A busy browser announces only the last of several moves of the focus, so any password field of the page may have had it.
    if (inBrowser && this.#wasOrdinary) this.#wasOrdinary = (await focus.search(this.window)).length === 0;
    return this.#wasOrdinary;
  }

  /** Whether an ordinary field holds the text, and no password field holds just as many characters. */
  async #isShown(keys: readonly string[], fields: readonly Field[]): Promise<boolean> {
    const typed = corrected(keys);
    const lengths = await Promise.all(
      fields
        .filter(({ secret }) => secret)
        .map(({ application, ref }) => application.get<number>(ref, "Text", "CharacterCount").catch(unlessRefused)),
    );
    if (lengths.includes([...typed].length)) return false;
    for (const { application, ref } of fields.filter(({ secret }) => !secret)) {
      const state = await readField(application, ref);
      if (!state?.text.includes(typed)) continue;
      const beforeCaret = state.countsUnits
        ? state.text.slice(0, state.start)
        : [...state.text].slice(0, state.start).join("");
      // After a last BackSpace no completion is on offer, whereas the corrected text alone could bring one up.
      if (keys.at(-1) !== BACKSPACE && beforeCaret.replace(/[\n\t]+$/, "").endsWith(typed))
        this.text.correctedKeys = keys.length;
      return true;
    }
    return false;
  }
}
