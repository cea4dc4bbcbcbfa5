import { expandTilde } from "../host/settings";
import { repeated } from "./new-command";

// The parsers of options that name a path. A shell leaves the tilde of `--file=~/a.txt` as it is.

export const path = (text: string) => expandTilde(text);
export const paths = (text: string, earlier: string[]) => repeated(path(text), earlier);
