/** In place of the one of `node:crypto`, which takes 3 ms to load. */
export const randomBytes = (count: number): Buffer => crypto.getRandomValues(Buffer.alloc(count));
