import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { serially } from "../src/serially";

void test("calls made during a run share one later run", async () => {
  const events: string[] = [];
  const run = serially(async () => {
    events.push("start");
    await nextTurn();
    events.push("end");
  });
  const first = run();
  await Promise.resolve();
  await Promise.all([first, run(), run(), run()]);
  assert.deepEqual(events, ["start", "end", "start", "end"]);
});
