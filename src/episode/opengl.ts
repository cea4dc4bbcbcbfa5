import { SYSTEM_PATH } from "../desktop/requirements";
import { readElf } from "../inventory/program/elf";
import { configuredFolders, locateNeeded } from "../inventory/program/libraries";

const GTK = /^libgtk-(3|x11-2\.0)\.so/;
/** Not searched: GTK always links OpenGL, so only a program's other libraries tell whether the program uses it. */
const BENEATH_GTK =
  /^(libg[td]k-(3|x11)|lib(gdk_pixbuf|gio|glib|gobject|gmodule|pango\w*|cairo|atk|c|m|X11)[-.]|ld-linux)/;
const OPENGL = /^lib(E?GL|OpenGL|epoxy)/;

/**
 * False only for a GTK 2 or 3 program none of whose own libraries links OpenGL. A display without GLX keeps the software
 * renderer, and LLVM with it, out of both the server and the program: over a third of a small environment's memory.
 */
export function mayUseOpenGl(program: string): boolean {
  const path = Bun.which(program, { PATH: SYSTEM_PATH });
  const elf = path ? readElf(path) : undefined;
  if (!path || !elf) return true;
  const folders = [...configuredFolders("/etc/ld.so.conf"), "/lib", "/usr/lib"];
  const files = [{ path, elf, inherited: [] as string[] }];
  const seen = new Set<string>();
  for (const file of files) {
    const needed = file.elf.needed.filter((name) => !seen.has(name) && seen.add(name) && !BENEATH_GTK.test(name));
    for (const [name, library] of locateNeeded({ ...file, elf: { ...file.elf, needed } }, [], folders)) {
      if (!library || OPENGL.test(name)) return true;
      files.push(library);
    }
  }
  return ![...seen].some((name) => GTK.test(name));
}
