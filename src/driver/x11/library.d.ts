/** The part of the untyped `x11` package that rea uses. */
declare module "x11" {
  import type { Socket } from "node:net";

  /** Returning true tells the library that an error was handled. */
  export type Callback<Reply> = (error: Error | null | undefined, reply: Reply) => boolean;

  export interface Property {
    type: number;
    format: number;
    bytesAfter: number;
    data: Buffer;
  }

  export interface SelectionRequest {
    name: "SelectionRequest";
    time: number;
    owner: number;
    requestor: number;
    selection: number;
    target: number;
    property: number;
  }

  export type XEvent =
    | SelectionRequest
    | { name: "PropertyNotify"; wid: number; atom: number; time: number; state: number }
    | { name: "ClientMessage"; wid: number; message_type: number; data: number[] }
    | { name: "SelectionClear"; owner: number; selection: number }
    | { name: "SelectionNotify"; requestor: number; selection: number; target: number; property: number }
    | { name: "DamageNotify"; damage: number; area: { x: number; y: number; w: number; h: number } }
    | { name: "ConfigureNotify"; wid: number; wid1: number; width: number; height: number }
    | { name: "MapNotify" | "UnmapNotify" | "DestroyNotify" };

  /** Core requests, each with its arguments and its reply. */
  export interface Requests {
    ChangeProperty(
      mode: 0 | 2,
      window: number,
      name: number,
      type: number,
      format: number,
      data: Buffer | number[],
    ): undefined;
    ChangeWindowAttributes(window: number, values: { eventMask: number }): undefined;
    ConfigureWindow(
      window: number,
      values: { stackMode?: number; x?: number; y?: number; width?: number; height?: number },
    ): undefined;
    ConvertSelection(requestor: number, selection: number, target: number, property: number, time: number): undefined;
    CreateWindow(
      id: number,
      parent: number,
      x: number,
      y: number,
      width: number,
      height: number,
      border: number,
      depth: number,
      kind: number,
      visual: number,
      values: { eventMask: number },
    ): undefined;
    DeleteProperty(window: number, name: number): undefined;
    ForceScreenSaver(activate: false): undefined;
    FreePixmap(pixmap: number): undefined;
    GetAtomName(atom: number): string;
    GetGeometry(window: number): { xPos: number; yPos: number; width: number; height: number };
    GetImage(
      format: 2,
      window: number,
      x: number,
      y: number,
      width: number,
      height: number,
      planes: number,
    ): { depth: number; data: Buffer };
    GetInputFocus(): { focus: number };
    GetProperty(remove: 0, window: number, name: number, type: 0, offset: number, words: number): Property;
    GetSelectionOwner(selection: number): number;
    GetWindowAttributes(window: number): { klass: number; mapState: number; overrideRedirect: number };
    GrabKeyboard(window: number, ownerEvents: false, time: 0, pointerMode: 1, keyboardMode: 1): number;
    GrabServer(): undefined;
    UngrabServer(): undefined;
    QueryExtension(name: string): { present: number };
    InternAtom(onlyIfExists: false, name: string): number;
    QueryPointer(window: number): { rootX: number; rootY: number; child: number; keyMask: number };
    QueryTree(window: number): { parent: number; children: number[] };
    SendEvent(destination: number, propagate: 0, mask: number, event: object): undefined;
    SetInputFocus(window: number, revertTo: number): undefined;
    SetSelectionOwner(owner: number, selection: number, time: number): undefined;
    TranslateCoordinates(
      from: number,
      to: number,
      x: number,
      y: number,
    ): { child: number; destX: number; destY: number };
  }

  /** The kinds of requests and events that the RECORD extension is to report. */
  export type RecordRange = Partial<
    Record<"coreRequests" | "deliveredEvents" | "deviceEvents", { first: number; last: number }>
  > & { clientDied?: boolean };

  export interface Extensions {
    record: {
      majorOpcode: number;
      CreateContext(context: number, header: 0, clients: number[], ranges: RecordRange[]): void;
      RegisterClients(context: number, header: 0, clients: number[], ranges: RecordRange[]): void;
      DisableContext(context: number): void;
    };
    xtest: { FakeInput(type: number, detail: number, delay: number, root: number, x: number, y: number): void };
    "screen-saver": { QueryInfo(window: number, done: Callback<{ idle: number }>): void };
    damage: { Create(id: number, window: number, level: number): void; Destroy(id: number): void };
    res: { QueryClientIds(specs: { client: number; mask: number }[], done: Callback<{ value: number[] }[]>): void };
    composite: {
      NameWindowPixmap(window: number, pixmap: number): void;
      RedirectWindow(window: number, update: number): void;
      majorOpcode: number;
    };
    xkb: {
      majorOpcode: number;
      GetState(device: number, done: Callback<{ lockedMods: number; group: number; lockedGroup: number }>): void;
      LatchLockState(
        device: number,
        affectLocks: number,
        locks: number,
        lockGroup: boolean,
        group: number,
        affectLatches: 0,
        latches: 0,
        latchGroup: false,
        groupLatch: 0,
      ): void;
    };
  }

  export type Client = { [Name in keyof Requests]: (...words: unknown[]) => void } & {
    atoms: Record<string, number>;
    seq_num: number;
    replies: Record<
      number,
      [(body: Buffer, detail: number) => unknown, Callback<Buffer>, series?: true, kept?: unknown[]]
    >;
    pack_stream: { put(packet: Buffer): void; submit(expectsReply: boolean): void };
    AllocID(): number;
    ReleaseID(id: number): void;
    require<Name extends keyof Extensions>(name: Name, done: Callback<Extensions[Name]>): void;
    on(event: "event", listener: (event: XEvent) => void): void;
    on(event: "error", listener: (error: Error) => void): void;
  };

  export interface Setup {
    resource_base: number;
    resource_mask: number;
    screen: { root: number }[];
  }

  export function createClient(
    options: {
      display: string;
      stream: Socket;
      auth: { name: string; data: string };
      shm: false;
      disableBigRequests: true;
    },
    done: (error: Error | undefined, setup: Setup) => void,
  ): Client;
}

declare module "x11/lib/keysyms" {
  const keysyms: Record<string, { code: number; description: string | null } | number>;
  export default keysyms;
}
