import type { Scene, SceneWindow } from "../observing/scene";
import type { XConnection } from "../x11/connection";
import { Request } from "./tap";
import type { Action } from "./typed-text";

const CLIENT_MESSAGE = 33;
const PLACE = ["x", "y", "width", "height"] as const;
const [REMOVE, ADD] = [0, 1];

type Reader = (
  request: { client: number; bytes: Buffer },
  scene: Scene,
) => { window: SceneWindow; action: Action } | undefined;

/** Gives the function that recognises what a script such as `wmctrl` or `xdotool windowsize` asks of a window. */
export async function windowRequestReader(x: XConnection): Promise<Reader> {
  const names = ["STATE", "STATE_MAXIMIZED_VERT", "STATE_MAXIMIZED_HORZ"].map((name) => `_NET_WM_${name}`);
  const [state, vertically, horizontally, moveResize, close] = await Promise.all(
    [...names, "_NET_MOVERESIZE_WINDOW", "_NET_CLOSE_WINDOW"].map((name) => x.atom(name)),
  );
  const [manager = 0] = await x.numbers(x.root, "_NET_SUPPORTING_WM_CHECK");
  const clientOf = (id: number): number => id & ~x.setup.resource_mask;
  const arrange = (input: Action["input"]): Action | undefined =>
    Object.keys(input).length > 0 ? { operation: "arrangeWindow", input } : undefined;

  const ofMessage = (event: Buffer, { window }: SceneWindow): Action | undefined => {
    const [type, first = 0, ...rest] = [8, 12, 16, 20, 24, 28].map((at) => event.readInt32LE(at));
    if (type === close) return { operation: "closeWindow", input: {} };
    if (type === moveResize) {
      return arrange(
        Object.fromEntries(PLACE.map((name, at) => [name, rest[at]]).filter((_, at) => first & (0x100 << at))),
      );
    }
    if (type !== state || !rest.slice(0, 2).some((atom) => atom === vertically || atom === horizontally))
      return undefined;
    return arrange({
      maximized: first === ADD || (first !== REMOVE && !window.client?.states.includes("maximized_vert")),
    });
  };
  const ofConfiguration = (bytes: Buffer): Action | undefined => {
    const given = PLACE.filter((_, bit) => bytes.readUInt16LE(8) & (1 << bit));
    return arrange(Object.fromEntries(given.map((name, at) => [name, bytes.readInt16LE(12 + at * 4)])));
  };

  return ({ client, bytes }, scene) => {
    const isMessage = bytes[0] === Request.sendEvent && bytes[12] === CLIENT_MESSAGE;
    if (!isMessage && bytes[0] !== Request.configureWindow) return undefined;
    const window = scene.windows.find(({ id }) => id === bytes.readUInt32LE(isMessage ? 16 : 4));
    // What the application or the window manager does is an effect of a step, and happens again in a replay.
    if (!window || client === clientOf(window.id) || client === clientOf(manager)) return undefined;
    const action = isMessage ? ofMessage(bytes.subarray(12), window) : ofConfiguration(bytes);
    return action && { window, action };
  };
}
