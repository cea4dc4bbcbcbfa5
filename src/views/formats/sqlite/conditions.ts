const TOKEN =
  /--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]|[<>=!|]+|[^ \t\r\n(),'"`[<>=!|*/+-]+|[^ \t\r\n]/g;

/** Names lose their quotes and their case. Strings stay as they are. */
function normalToken(token: string): string {
  if (token.startsWith("'")) return token;
  return (/^["`[]/.test(token) ? token.slice(1, -1) : token).replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

const tokensOf = (sql: string): string[] => (sql.match(TOKEN) ?? []).filter((token) => !/^(?:--|\/\*)/.test(token));

/** What stands between the bracket at `opening` and its partner, in one spelling. */
function bracketed(tokens: string[], opening: number): string {
  let end = opening + 1;
  for (let depth = 1; end < tokens.length; end++) {
    depth += Number(tokens[end] === "(") - Number(tokens[end] === ")");
    if (depth === 0) break;
  }
  return tokens
    .slice(opening + 1, end)
    .map(normalToken)
    .join(" ");
}

/** The conditions of a CREATE TABLE's CHECK constraints, which no pragma lists, each in one spelling. */
export function checkConditions(sql: string): string[] {
  const tokens = tokensOf(sql);
  return tokens.flatMap((token, at) =>
    /^check$/i.test(token) && tokens[at + 1] === "(" ? bracketed(tokens, at + 1) : [],
  );
}

/** The other clauses of a CREATE TABLE that the pragmas leave out, such as `title collate nocase`, sorted. */
export function otherClauses(sql: string): string[] {
  const tokens = tokensOf(sql);
  const clauses: string[] = [];
  let [depth, column] = [0, ""];
  for (const [at, token] of tokens.entries()) {
    depth += Number(token === "(") - Number(token === ")");
    const [word, next] = [token.toLowerCase(), normalToken(tokens[at + 1] ?? "")];
    if (depth === 1 && (token === "(" || token === ",")) column = next;
    else if (depth > 0 && word === "autoincrement") clauses.push(word);
    else if (depth === 1 && word === "collate" && next !== "binary") clauses.push(`${column} collate ${next}`);
    else if (depth === 1 && word === "as" && next === "(") clauses.push(`${column} as ${bracketed(tokens, at + 1)}`);
    else if (depth === 0 && column !== "" && /^(?:without|strict)$/.test(word))
      clauses.push(word === "strict" ? word : "without rowid");
  }
  return clauses.sort();
}
