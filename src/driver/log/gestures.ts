import type { Connections } from "../connections";
import type { SceneWindow } from "../observing/scene";
import type { XConnection } from "../x11/connection";
import { Pointer } from "../x11/input";
import { requestClose, requestMaximized, requestPlace } from "../x11/windows";
import { GESTURES, type GestureInput, type GestureName } from "./step";

export async function arrange(
  x: XConnection,
  { id, window }: SceneWindow,
  wanted: Omit<GestureInput<"arrangeWindow">, "app">,
): Promise<void> {
  const { maximized = false, ...place } = wanted;
  if (maximized !== window.client?.states.includes("maximized_vert")) await requestMaximized(x, id, maximized);
  if (!maximized && Object.keys(place).length > 0) await requestPlace(x, id, place);
}

export async function performGesture(
  connections: Connections,
  name: GestureName,
  input: unknown,
  target: SceneWindow,
): Promise<void> {
  const x = await connections.requireDisplay(name);
  if (name === "closeWindow") return requestClose(x, target.id);
  if (name === "arrangeWindow") {
    const { app: _app, ...wanted } = GESTURES.arrangeWindow.parse(input);
    return arrange(x, target, wanted);
  }
  const { bounds } = target.window;
  const point = GESTURES.hover.parse(input);
  const pointer = await Pointer.open(x);
  // Menus heed only a pointer that they have seen moving.
  for (const beside of [1, 0]) pointer.move({ x: bounds.x + point.x + beside, y: bounds.y + point.y });
  await x.sync();
}
