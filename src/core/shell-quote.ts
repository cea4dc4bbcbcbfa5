/** One word for a POSIX shell that stands for exactly `text`. */
export function shellQuote(text: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(text) && !/^\w+\+?=/.test(text)
    ? text
    : `'${text.replaceAll("'", "'\\''")}'`;
}
