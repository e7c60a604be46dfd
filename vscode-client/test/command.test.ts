import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, relative } from "node:path";
import { afterEach, beforeEach, test } from "node:test";
import { serverCommand, type Surroundings } from "../src/server/command";

let root: string;
beforeEach(() => (root = mkdtempSync(join(tmpdir(), "ctxline-"))));
afterEach(() => rmSync(root, { recursive: true }));

/** Writes a program that leaves a mark when it runs. By default it passes the probe. */
function program(name: string, body = 'echo "$0"'): string {
  const file = join(root, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `#!/bin/sh\n: > "${file}.ran"\n${body}\n`, { mode: 0o755 });
  return file;
}

async function chosen(folders: string[], changes: Partial<Surroundings> = {}): Promise<string> {
  const { command } = await serverCommand({
    bundle: root,
    bytecodeCache: root,
    searchPath: folders.map((folder) => join(root, folder)).join(delimiter),
    workspace: join(root, "work"),
    untrusted: [],
    serverPath: undefined,
    python: undefined,
    pythonExtensionChoice: () => Promise.resolve(undefined),
    log: () => undefined,
    ...changes,
  });
  return command;
}

void test("an unfit Python is passed over", async () => {
  program("old/python3", "exit 1");
  const fit = program("new/python3.13");
  assert.equal(await chosen(["old", "new"]), fit);
});

void test("the Python extension is asked next, and then uv", async () => {
  const [selected, managed] = [program("env/python"), program("managed/python")];
  program("bin/uv", `echo ${managed}`);
  const pythonExtensionChoice = () => Promise.resolve(selected);
  assert.equal(await chosen(["bin"], { pythonExtensionChoice }), selected);
  assert.equal(await chosen(["bin"]), managed);
});

void test("with no Python, the error says what to do", async () => {
  await assert.rejects(chosen([]), /needs Python 3\.11 to 3\.\d+ and found none\. Install one/);
});

void test("a wrong setting is reported, not passed over", async () => {
  program("bin/python3");
  await assert.rejects(chosen(["bin"], { python: "/none/python" }), /python names \/none\/python/);
  await assert.rejects(chosen(["bin"], { serverPath: "none" }), /serverPath names none/);
});

void test("a setting may be a name, or a path from the workspace", async () => {
  const [onPath, local] = [program("bin/ctxline"), program("work/env/ctxline")];
  assert.equal(await chosen(["bin"], { serverPath: "ctxline" }), onPath);
  assert.equal(await chosen([], { serverPath: "env/ctxline" }), local);
  assert.equal(await chosen([], { serverPath: "${workspaceFolder}/env/ctxline" }), local);
});

void test("nothing in an untrusted workspace runs, however it is reached", async () => {
  const inside = program("work/bin/python3");
  const outside = program("workshop/python3");
  symlinkSync(dirname(inside), join(root, "linked"));
  const untrusted = [join(root, "work")];
  assert.equal(await chosen(["work/bin", "linked", "workshop"], { untrusted }), outside);
  await assert.rejects(chosen([], { untrusted, python: inside }));
  await assert.rejects(chosen([], { untrusted, serverPath: "bin/python3" }));
  await assert.rejects(chosen([], { searchPath: relative(".", dirname(inside)) }));
  assert.equal(existsSync(`${inside}.ran`), false);
  assert.equal(await chosen(["work/bin"]), inside);
});
