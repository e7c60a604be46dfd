import { lstat, realpath } from "node:fs/promises";
import * as path from "node:path";

/**
 * The full paths of every program called `name` on `searchPath`, in order.
 * Relative entries are left out, since they name a different program in each folder.
 */
export async function programsOnPath(name: string, searchPath: string): Promise<string[]> {
  const file = process.platform === "win32" && !name.endsWith(".exe") ? `${name}.exe` : name;
  const candidates = searchPath
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, file));
  const present = await Promise.all(candidates.map(exists));
  return candidates.filter((_, index) => present[index]);
}

/** Whether `program` lies in one of `folders`, by its own name or through links. */
export async function liesWithin(program: string, folders: readonly string[]): Promise<boolean> {
  const realFolder = await resolved(path.dirname(program));
  const names = [program, path.join(realFolder, path.basename(program)), await resolved(program)];
  const roots = [...folders, ...(await Promise.all(folders.map(resolved)))];
  return roots.some((root) => names.some((name) => contains(root, name)));
}

function contains(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

function resolved(file: string): Promise<string> {
  return realpath(file).catch(() => file);
}

function exists(file: string): Promise<boolean> {
  return lstat(file).then(
    () => true,
    () => false,
  );
}
