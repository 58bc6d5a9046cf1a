// The text of the report: the entries of report.json, as formats/report/html.cpp writes them into the page.

export type Vec3 = [number, number, number];
export type Status = "pass" | "warn" | "fail" | "error";
export type Severity = "info" | "warning" | "error";
export type MetricValue = number | Vec3 | Vec3[] | null;

export interface Finding {
  rule: string;
  severity: Severity;
  node: string | null;
  position: Vec3 | null;
  measured: number | null;
  limit: number | null;
  unit: string | null;
  message: string;
  fix: string;
  setting?: Record<string, unknown>;
  replay?: string;
}

export interface Check {
  id: string;
  status: "pass" | "warn" | "fail" | "skipped";
  reason?: string;
}

export interface Asset {
  source: string;
  file: string;
  kind: string;
  kind_reason: string;
  status: Status;
  cooked: string | null;
  command: string | null;
  exports: { target: string; files: string[] }[];
  metrics: Record<string, MetricValue>;
  checks: Check[];
  findings: Finding[];
  facts: string;
  /** Its thumbnail and its model are each the id of an element of the page, or the path of a side file. */
  thumbnail?: Stored;
  model?: Stored;
  /** Why it has neither, though it should. */
  trouble?: string;
}

export type Stored = { element: string } | { file: string };

export interface Report {
  version: string;
  /** Worst first. */
  assets: Asset[];
  rules: Record<string, { title: string; meaning: string } | undefined>;
}

export function embeddedText(id: string): string {
  return document.getElementById(id)?.textContent ?? "";
}

export function readReport(): Report {
  return JSON.parse(embeddedText("report")) as Report;
}

export function thumbnailUrl({ thumbnail }: Asset): string | undefined {
  if (!thumbnail) return undefined;
  return "file" in thumbnail ? thumbnail.file : `data:image/webp;base64,${embeddedText(thumbnail.element)}`;
}

/** Errors before warnings, and otherwise as the checks ranked them. */
export function problemsOf(asset: Asset): Finding[] {
  return (["error", "warning"] as const).flatMap((severity) => asset.findings.filter((f) => f.severity === severity));
}

export function skippedCount(asset: Asset): number {
  return asset.checks.filter((check) => check.status === "skipped").length;
}
