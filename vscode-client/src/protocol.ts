// The server's `ctxline/` methods. docs/protocol.md describes each field.
import type { WorkspaceEdit } from "vscode-languageclient";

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
  limit: Limit | null;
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
  note: string;
}

export interface Layer {
  label: string;
  source: Source | null;
  size: number;
  sent: number;
  lost: number;
  fate: Fate;
  reason: string | null;
  sections: Section[];
  hasMoreSections: boolean;
}

export interface Section {
  title: string;
  depth: number;
  source: Source;
  size: number;
  fate: Fate;
  reason: string | null;
  matchesGoal: boolean;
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
  roles: Role[];
}

export interface Role {
  name: string;
  hiddenFields: string[];
  hidesOtherFields: boolean;
  fault: string | null;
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
  start: string;
  folder: string | null;
  title: string;
  limit: Limit;
}

export interface BudgetEdit {
  edit: WorkspaceEdit;
}
