import { xmlText } from "../core/xml-text";
import { join } from "../host/path";
import { createPrivateFile } from "../host/private-files";

type Action = string | ({ "@name": string } & Record<string, unknown>);

const actions = (list: readonly Action[]) => list.map((each) => (typeof each === "string" ? { "@name": each } : each));
const key = (chord: string, ...list: Action[]) => ({ "@key": chord, action: actions(list) });
const mouse = (button: string, event: string, ...list: Action[]) => ({
  "@button": button,
  "@action": event,
  action: actions(list),
});
const context = (name: string, ...mousebind: ReturnType<typeof mouse>[]) => ({ "@name": name, mousebind });
const font = (place: string, size: number, weight: string) => ({ "@place": place, name: "sans", size, weight });

const BUTTONS = ["Left", "Middle", "Right"];
const TO_FRONT = ["Focus", "Raise", "Unshade"];
const WINDOW_MENU = { "@name": "ShowMenu", menu: "client-menu" };
const cycle = (name: string) => ({ "@name": name, finalactions: { action: actions(TO_FRONT) } });
/** There is no task bar to bring a minimized window back from. */
const BRING_BACK = {
  "@name": "ForEach",
  query: { iconified: "yes" },
  // biome-ignore lint/suspicious/noThenProperty: it is Openbox's name for the element
  then: { action: actions(TO_FRONT) },
};

/**
 * Openbox's stock settings offer four workspaces and keys that run programs. These offer one and none. The theme, the
 * fonts and the placement are the stock ones: they decide where a window lies, and stored scripts hold coordinates.
 */
const SETTINGS = {
  placement: { policy: "Smart", center: "yes", monitor: "Primary", primaryMonitor: 1 },
  theme: {
    name: "Clearlooks",
    titleLayout: "NLIMC",
    animateIconify: "no",
    font: [
      ...["ActiveWindow", "InactiveWindow"].map((place) => font(place, 8, "bold")),
      ...["MenuHeader", "MenuItem"].map((place) => font(place, 9, "normal")),
      ...["ActiveOnScreenDisplay", "InactiveOnScreenDisplay"].map((place) => font(place, 9, "bold")),
    ],
  },
  desktops: { number: 1 },
  keyboard: {
    keybind: [
      key("A-F4", "Close"),
      key("A-space", WINDOW_MENU),
      key("A-Tab", cycle("NextWindow")),
      key("A-S-Tab", cycle("PreviousWindow")),
      key("W-Tab", cycle("NextWindow")),
      key("W-d", BRING_BACK),
    ],
  },
  mouse: {
    dragThreshold: 1,
    doubleClickTime: 500,
    context: [
      context(
        "Frame",
        ...["A-Left", "A-Right"].map((button) => mouse(button, "Press", ...TO_FRONT)),
        mouse("A-Left", "Drag", "Move"),
        mouse("A-Right", "Drag", "Resize"),
      ),
      context("Titlebar", mouse("Left", "Drag", "Move"), mouse("Left", "DoubleClick", "ToggleMaximize")),
      context(
        "Titlebar Top Right Bottom Left TLCorner TRCorner BRCorner BLCorner",
        mouse("Left", "Press", ...TO_FRONT),
        mouse("Right", "Press", "Focus", "Raise", WINDOW_MENU),
      ),
      ...["Top", "Left", "Right", "Bottom"].map((edge) =>
        context(edge, mouse("Left", "Drag", { "@name": "Resize", edge: edge.toLowerCase() })),
      ),
      context("TRCorner BRCorner TLCorner BLCorner", mouse("Left", "Drag", "Resize")),
      context("Client Desktop", ...BUTTONS.map((button) => mouse(button, "Press", "Focus", "Raise"))),
      context("Icon", ...["Left", "Right"].map((button) => mouse(button, "Press", ...TO_FRONT, WINDOW_MENU))),
      context("Iconify Maximize Close", mouse("Left", "Press", ...TO_FRONT)),
      context("Iconify", mouse("Left", "Click", "Iconify")),
      context("Maximize", mouse("Left", "Click", "ToggleMaximize")),
      context("Close", mouse("Left", "Click", "Close")),
      context("Root", ...BUTTONS.map((button) => mouse(button, "Press", BRING_BACK))),
    ],
  },
  menu: { file: "menu.xml", manageDesktops: "no" },
};

/** Without a file of its own, Openbox reads the machine's menu. */
const EMPTY_MENU = { menu: { "@id": "root-menu", "@label": "" } };

/** Fills the folder that Openbox gets as its XDG_CONFIG_HOME. */
export function writeWindowManagerSettings(folder: string): void {
  const files = {
    "rc.xml": { openbox_config: { "@xmlns": "http://openbox.org/3.4/rc", ...SETTINGS } },
    "menu.xml": { openbox_menu: { "@xmlns": "http://openbox.org/3.4/menu", ...EMPTY_MENU } },
  };
  for (const [name, content] of Object.entries(files))
    createPrivateFile(join(folder, "openbox", name), xmlText(content));
}
