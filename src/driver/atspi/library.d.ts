/** The wire format of `dbus-native`, without its connection handling. */
declare module "dbus-native/lib/message" {
  import type { Message } from "dbus-native";

  export function marshall(message: Message): Buffer;
  export function unmarshall(bytes: Buffer, options: { plainValues: true }): Message;
}
