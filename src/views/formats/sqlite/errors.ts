const RESULT_CODES = { NOMEM: 7, IOERR: 10, CORRUPT: 11, FULL: 13, CANTOPEN: 14, TOOBIG: 18, NOTADB: 26 } as const;

/** Whether an error of `bun:sqlite` or `node:sqlite` has one of these primary result codes. */
export function failedWith(error: unknown, ...names: (keyof typeof RESULT_CODES)[]): boolean {
  const { errcode, errno } = (error ?? {}) as { errcode?: number; errno?: number };
  const code = errcode ?? errno ?? 0;
  return code > 0 && names.some((name) => RESULT_CODES[name] === (code & 0xff));
}
