export type ServerStatus =
  | { kind: "starting" }
  | { kind: "running" }
  | { kind: "failed"; message: string; setting?: string };
