import { unlessRefused } from "../atspi/application";
import { readField } from "../atspi/text-field";
import { DriverError } from "../errors";
import type { SceneWindow } from "../observing/scene";
import type { XConnection } from "../x11/connection";
import { ping } from "../x11/windows";
import type { Field, FocusWatch, Holder } from "./focus-watch";
import { BACKSPACE, corrected, type TypedText } from "./typed-text";

const ANSWER_TIMEOUT_MS = 30_000;
const LOOK_INTERVAL_MS = 100;
/** A browser announces its focus and its text from another process, some time after it has read the keys. */
const BROWSER_DELAYS_MS = [200, 300, 500, 1000];

/**
 * Decides whether typed text went to a password field. Keys are heard after the fact, when the focus may have moved on, so
 * text is public only if no password field had the focus meanwhile, or if an ordinary field is seen to hold it.
 */
export class Examiner {
  readonly #holders = new Set<Holder>();
  #examinedKeys = 0;
  #searched = false;
  #work: Promise<void> | undefined;
  #field: Field | undefined;

  constructor(
    private readonly text: TypedText,
    private readonly window: SceneWindow,
    private readonly context: { x: XConnection; focus: FocusWatch; onPassword(): void },
  ) {}

  /** To be called after each key. Resolves when all the keys so far have been judged. */
  examine(): Promise<void> {
    if (this.text.verdict === "public") this.text.verdict = undefined;
    this.#work ??= this.#keepUp();
    return this.#work;
  }

  async #keepUp(): Promise<void> {
    const { text, context } = this;
    const unfollow = context.focus.follow((holder) => this.#holders.add(holder));
    let isPublic = false;
    do {
      if (this.#examinedKeys > 0 && isPublic) await Bun.sleep(LOOK_INTERVAL_MS);
      this.#examinedKeys = text.keys.length;
      isPublic = text.verdict !== "password" && (await this.#isPublic().catch(() => this.#field?.secret === false));
    } while (this.#examinedKeys < text.keys.length);
    unfollow();
    this.#work = undefined;
    if (!isPublic && text.verdict !== "password") context.onPassword();
    text.verdict = isPublic ? "public" : "password";
  }

  async #isPublic(): Promise<boolean> {
    const { x, focus } = this.context;
    const keys = [...this.text.keys];
    await ping(x, this.window.id, { timeoutMs: ANSWER_TIMEOUT_MS });
    let windowHasGone = false;
    if (!(await focus.isKnown()) && !this.#searched) {
      this.#searched = true;
      const found = await focus.search(this.window).catch((error: unknown) => {
        if (!(error instanceof DriverError) || error.code !== "window_not_found") throw error;
        windowHasGone = true;
        return [];
      });
      for (const field of found) this.#holders.add(Promise.resolve(field));
    }
    const inBrowser = (await Promise.all(this.#holders)).some((field) => field?.application.toolkit === "browser");
    let suspect = windowHasGone;
    for (const delayMs of inBrowser ? BROWSER_DELAYS_MS : [0]) {
      if (delayMs) await Bun.sleep(delayMs);
      const fields = await Promise.all(this.#holders);
      suspect ||= fields.some((field) => field?.secret ?? true);
      this.#field = suspect ? undefined : fields.at(-1);
      const wanted = suspect || inBrowser || keys.includes(BACKSPACE);
      if (
        wanted &&
        (await this.#isShown(
          keys,
          fields.filter((field) => field !== undefined),
        ))
      )
        return true;
    }
    return !suspect;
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
