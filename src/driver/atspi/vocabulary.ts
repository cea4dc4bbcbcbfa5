/** AT-SPI's roles by number. Toolkits agree on the numbers, but not on the names that they give for them. */
// biome-ignore format: a packed list
export const ROLES: readonly string[] = [
  "invalid", "accelerator label", "alert", "animation", "arrow", "calendar", "canvas", "check box", "check menu item",
  "color chooser", "column header", "combo box", "date editor", "desktop icon", "desktop frame", "dial", "dialog",
  "directory pane", "drawing area", "file chooser", "filler", "focus traversable", "font chooser", "frame",
  "glass pane", "html container", "icon", "image", "internal frame", "label", "layered pane", "list", "list item",
  "menu", "menu bar", "menu item", "option pane", "page tab", "page tab list", "panel", "password text", "popup menu",
  "progress bar", "push button", "radio button", "radio menu item", "root pane", "row header", "scroll bar",
  "scroll pane", "separator", "slider", "spin button", "split pane", "status bar", "table", "table cell",
  "table column header", "table row header", "tearoff menu item", "terminal", "text", "toggle button", "tool bar",
  "tool tip", "tree", "tree table", "unknown", "viewport", "window", "extended", "header", "footer", "paragraph",
  "ruler", "application", "autocomplete", "editbar", "embedded", "entry", "chart", "caption", "document frame",
  "heading", "page", "section", "redundant object", "form", "link", "input method window", "table row", "tree item",
  "document spreadsheet", "document presentation", "document text", "document web", "document email", "comment",
  "list box", "grouping", "image map", "notification", "info bar", "level bar", "title bar", "block quote", "audio",
  "video", "definition", "article", "landmark", "log", "marquee", "math", "rating", "timer", "static",
  "math fraction", "math root", "subscript", "superscript", "description list", "description term",
  "description value", "footnote", "content deletion", "content insertion", "mark", "suggestion", "push button menu",
  "switch",
];

const STATE_BITS = {
  active: 1,
  checked: 4,
  defunct: 6,
  editable: 7,
  enabled: 8,
  expandable: 9,
  expanded: 10,
  focusable: 11,
  focused: 12,
  iconified: 15,
  modal: 16,
  multiLine: 17,
  multiselectable: 18,
  pressed: 20,
  selected: 23,
  sensitive: 24,
  showing: 25,
  visible: 30,
  managesDescendants: 31,
  mixed: 32,
  readOnly: 43,
} as const;

export type State = keyof typeof STATE_BITS;
/** Sixty-four bits in two words. */
export type States = readonly number[];

export function has(states: States, state: State): boolean {
  const bit = STATE_BITS[state];
  return (((states[bit >> 5] ?? 0) >>> (bit & 31)) & 1) === 1;
}

/** The states apart from some that lie in the first word. */
export function without([first = 0, second = 0]: States, ...dropped: State[]): States {
  return [dropped.reduce((word, state) => word & ~(1 << STATE_BITS[state]), first), second];
}

/** The states with `to` in place of `from`. Both lie in the first word. */
export function renamed(states: States, from: State, to: State): States {
  const [first = 0, second = 0] = states;
  return has(states, from) ? [(first & ~(1 << STATE_BITS[from])) | (1 << STATE_BITS[to]), second] : states;
}
