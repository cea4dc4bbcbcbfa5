/** Undefined when `read` throws. For what may be gone or out of reach at any moment, where the cause does not matter. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
