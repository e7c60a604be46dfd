/**
 * Wraps `task` so that runs never overlap. A lone call starts at once, and all the calls that
 * arrive during a run share one more. `task` must handle its own errors.
 */
export function serially(task: () => Promise<void>): () => Promise<void> {
  let current: Promise<void> = Promise.resolve();
  let waiting = false;
  return () => {
    if (!waiting) {
      waiting = true;
      current = current.then(() => {
        waiting = false;
        return task();
      });
    }
    return current;
  };
}
