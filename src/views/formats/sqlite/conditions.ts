const TOKEN =
  /--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]|[<>=!|]+|[^ \t\r\n(),'"`[<>=!|*/+-]+|[^ \t\r\n]/g;

/** Names lose their quotes and their case. Strings stay as they are. */
function normalToken(token: string): string {
  if (token.startsWith("'")) return token;
  return (/^["`[]/.test(token) ? token.slice(1, -1) : token).replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

/** The conditions of a CREATE TABLE's CHECK constraints, which no pragma lists, each in one spelling. */
export function checkConditions(sql: string): string[] {
  const tokens = (sql.match(TOKEN) ?? []).filter((token) => !/^(?:--|\/\*)/.test(token));
  const conditions: string[] = [];
  for (const [at, token] of tokens.entries()) {
    if (!/^check$/i.test(token) || tokens[at + 1] !== "(") continue;
    let end = at + 2;
    for (let depth = 1; end < tokens.length; end++) {
      depth += Number(tokens[end] === "(") - Number(tokens[end] === ")");
      if (depth === 0) break;
    }
    conditions.push(
      tokens
        .slice(at + 2, end)
        .map(normalToken)
        .join(" "),
    );
  }
  return conditions;
}
