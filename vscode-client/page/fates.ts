import type { Fate } from "../src/protocol";

const COLOURS = 4;

/** Each fate but "kept" has a word, so that colour is never the only sign of it. */
export const FATE_WORDS: Record<Fate, string> = {
  kept: "",
  cut: "cut",
  dropped: "dropped",
  unread: "not read",
  deferred: "on demand",
  removed: "left out",
};

export function isLoss(fate: Fate): boolean {
  return fate === "cut" || fate === "dropped" || fate === "unread";
}

/** The class that ties a layer's row to its segment of the bar. */
export function layerColour(index: number): string {
  return `colour-${index % COLOURS}`;
}
