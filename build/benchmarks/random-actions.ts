import { DEFAULT_SCREEN } from "../../src/core/screen-size";

const { width, height } = DEFAULT_SCREEN;
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const NAMED_KEYS =
  "Return Return Escape Tab space BackSpace Delete Up Down Left Right Home End Page_Down Menu Print".split(" ");
const FUNCTION_KEYS = Array.from({ length: 12 }, (_, at) => `F${at + 1}`);
const MODIFIERS = ["ctrl", "ctrl", "ctrl", "alt", "alt", "shift", "super", "ctrl+shift", "ctrl+alt"];
const TEXTS = ["Maple", "42", "../notes\n", "/tmp/x\n", "größe 日本語", "'; --", "a\tb\n", "~"];

/** The same `count` actions for the same `seed`. They do not depend on the screen, so an episode can be played again. */
export function randomActions(seed: number, count: number): object[] {
  let draws = 0;
  const below = (bound: number): number => Number(Bun.hash.xxHash64(`${seed} ${draws++}`) % BigInt(bound));
  const pick = <T>(choices: readonly T[]): T => choices[below(choices.length)] as T;
  // Uniform points would mostly miss a small window, and its menus and title bar above all.
  const point = (): number[] =>
    pick([
      () => [below(width), below(height)],
      () => [width / 4 + below(width / 2), height / 5 + below((height * 3) / 5)],
      () => [width / 5 + below((width * 3) / 5), below(height / 4)],
    ])();
  const at = (action: string) => () => ({ action, coordinate: point() });
  const chord = () => `${pick(MODIFIERS)}+${pick(pick([LETTERS, LETTERS, NAMED_KEYS, FUNCTION_KEYS]))}`;
  const weighted: [number, () => object][] = [
    [12, at("left_click")],
    ...["right_click", "double_click"].map((action): [number, () => object] => [2, at(action)]),
    ...["middle_click", "triple_click", "mouse_move", "left_mouse_down", "left_mouse_up"].map(
      (action): [number, () => object] => [1, at(action)],
    ),
    [2, () => ({ ...at("left_click_drag")(), start_coordinate: point() })],
    [
      2,
      () => ({ ...at("scroll")(), scroll_direction: pick(["up", "down", "left", "right"]), scroll_amount: below(10) }),
    ],
    [4, () => ({ action: "type", text: pick(TEXTS) })],
    [6, () => ({ action: "key", text: pick(pick([NAMED_KEYS, NAMED_KEYS, FUNCTION_KEYS])) })],
    [10, () => ({ action: "key", text: chord() })],
    [2, () => ({ action: "key", text: pick(["ctrl+s", "ctrl+s", "ctrl+o", "ctrl+shift+s"]) })],
    [1, () => ({ action: pick(["key_down", "key_up"]), text: pick(["ctrl", "shift", "alt"]) })],
  ];
  const makers = weighted.flatMap(([weight, make]) => Array.from({ length: weight }, () => make));
  return Array.from({ length: count }, () => pick(makers)());
}
