// The server's `ctxline/` methods. docs/protocol.md describes each field.

export interface Requests {
  "ctxline/preview": { params: Selection; result: Preview | null };
  "ctxline/message": { params: Selection & { maxLength?: number }; result: Message | null };
  "ctxline/headroom": { params: { uri?: string }; result: Headroom | null };
  "ctxline/budgetEdit": { params: Selection & { budget: number }; result: BudgetEdit | null };
}

export interface Selection {
  uri?: string;
  agent?: string;
  start?: string;
  budget?: number;
  role?: string;
  goal?: string;
}

export type Fate = "kept" | "cut" | "dropped" | "unread" | "deferred" | "removed";

/** Lines count from 0, and both ends are included. */
export interface Source {
  uri: string;
  path: string;
  startLine: number;
  endLine: number;
}

export interface Preview {
  agent: string;
  agents: { id: string; name: string; active: boolean }[];
  start: string;
  starts: { uri: string; label: string }[];
  unit: string;
  sent: number;
  limits: Limit[];
  layers: Layer[];
  unsent: Layer[];
  findings: Finding[];
  tuning: Tuning | null;
}

export interface Limit {
  unit: string;
  value: number;
  used: number;
  path: string | null;
}

export interface Layer {
  label: string;
  source: Source | null;
  size: number;
  sent: number;
  fate: Fate;
  reason: string | null;
  sections: Section[];
  moreSections: number;
}

export interface Section {
  title: string;
  depth: number;
  source: Source;
  size: number;
  fate: Fate;
  reason: string | null;
}

export interface Finding {
  code: string;
  severity: "error" | "warning" | "information";
  message: string;
  source: Source;
}

export interface Tuning {
  budget: number;
  savedBudget: number;
  role: string | null;
  roles: { name: string; hiddenFields: string[] }[];
}

export interface Message {
  runs: Run[];
}

export interface Run {
  text: string;
  fate: Fate;
  source: Source | null;
  omitted: number;
}

export interface Headroom {
  agent: string;
  name: string;
  start: string;
  label: string;
  limit: Limit;
}

export interface BudgetEdit {
  uri: string;
  text: string;
}
