/** The value encodings of `dbus-native`, without its connection handling. */
declare module "dbus-native/lib/marshall" {
  export default function marshall(signature: string, values: unknown[]): Buffer;
}

declare module "dbus-native/lib/dbus-buffer" {
  export default class DBusBuffer {
    constructor(bytes: Buffer, start: undefined, options: { plainValues: true }, endianness: number);
    read(signature: string): unknown[];
  }
}
