import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import PYTHONS from "../../bundled/pythons.json";
import { liesWithin, programsOnPath } from "./programs";

/** All that the choice of a server depends on. */
export interface Surroundings {
  /** The extension's folder that holds boot.py. Programs start here, never in the workspace. */
  bundle: string;
  bytecodeCache: string;
  searchPath: string;
  /** Relative settings start from here. */
  workspace: string | undefined;
  /** Nothing in these folders may run. */
  untrusted: readonly string[];
  serverPath: string | undefined;
  python: string | undefined;
  pythonExtensionChoice(): Promise<string | undefined>;
  log(line: string): void;
}

export interface Command {
  command: string;
  args: string[];
}

/** A failure that the user mends with `setting`. Its message says how. */
export class SetupError extends Error {
  constructor(
    message: string,
    readonly setting: string,
  ) {
    super(message);
  }
}

const VERSIONS = `Python ${PYTHONS[0] ?? ""} to ${PYTHONS.at(-1) ?? ""}`;
const PROBE_TIMEOUT_MS = 20_000;

/** The command that starts the server. Throws a SetupError if there is none. */
export async function serverCommand(around: Surroundings): Promise<Command> {
  if (around.serverPath) {
    const [command] = await programs(around.serverPath, around);
    if (command) return { command, args: ["serve"] };
    throw new SetupError(
      `ctxline.serverPath names ${around.serverPath}, which is missing or in an untrusted folder.`,
      "ctxline.serverPath",
    );
  }
  for await (const candidate of interpreters(around)) {
    const command = await output(candidate, [...boot(around), "probe"], around);
    if (command) return { command, args: [...boot(around), "serve", around.bytecodeCache] };
  }
  throw new SetupError(
    around.python
      ? `ctxline needs ${VERSIONS}, but ctxline.python names ${around.python}. Change or clear it.`
      : `ctxline needs ${VERSIONS} and found none. Install one, or name it in ctxline.python.`,
    "ctxline.python",
  );
}

/** Isolated, so that no environment variable or installed package can change the server. */
function boot(around: Surroundings): string[] {
  return ["-I", "-S", path.join(around.bundle, "boot.py")];
}

/** Programs that may be a fitting Python, the cheapest to find first. */
async function* interpreters(around: Surroundings): AsyncGenerator<string> {
  if (around.python) {
    yield* await programs(around.python, around);
    return;
  }
  const versioned = PYTHONS.map((version) => `python${version}`).reverse();
  for (const name of ["python3", "python", ...versioned, "py"]) {
    yield* await programs(name, around);
  }
  const chosen = await around.pythonExtensionChoice();
  if (chosen) yield* await programs(chosen, around);
  for (const uv of await programs("uv", around)) {
    for (const version of PYTHONS) {
      const installed = ["--system", "--no-project", "--no-config", "--no-python-downloads"];
      const found = await output(uv, ["python", "find", ...installed, version], around);
      if (found) yield* await programs(found, around);
    }
  }
}

/** The programs that `name` can mean, without those in an untrusted folder. */
async function programs(name: string, around: Surroundings): Promise<string[]> {
  const base = around.workspace ?? homedir();
  const expanded = name.replace(/^~(?=[/\\])/, homedir).replace("${workspaceFolder}", () => base);
  const file = path.basename(expanded);
  const folders =
    file === expanded ? around.searchPath : path.resolve(base, path.dirname(expanded));
  const found = await programsOnPath(file, folders);
  const barred = await Promise.all(found.map((program) => liesWithin(program, around.untrusted)));
  return found.filter((_, index) => !barred[index]);
}

async function output(program: string, args: string[], around: Surroundings): Promise<string> {
  const options = { cwd: around.bundle, timeout: PROBE_TIMEOUT_MS, windowsHide: true };
  try {
    return (await promisify(execFile)(program, args, options)).stdout.trim();
  } catch (error) {
    around.log(String(error).trim());
    return "";
  }
}
