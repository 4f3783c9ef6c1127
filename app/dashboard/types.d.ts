// What the API gives, as far as the page's shared parts read it.

type Children = import("preact").ComponentChildren;
type Query = Record<string, string | number | boolean | null | undefined>;
type RunStatus = "queued" | "running" | "verified" | "unverified" | "failed" | "cancelled";

/** What the router gives a screen: for `#/data/ID/notes?version=2`, the parts are `ID` and `notes`. */
interface ScreenProps {
  parts: string[];
  query: Record<string, string>;
}

/** Some rows of a table. A whole number past 2^53 is a `bigint`. */
interface Rows {
  name?: string;
  columns: string[];
  rows: unknown[][];
  total: number;
}

/** Which rows of a table are wanted. `sort` is the place of a column. */
type RowsView = { offset: number; limit: number; sort?: number; descending?: boolean };

interface RunEvent {
  node: string;
  kind: "executor" | "agent" | "tool";
  attempt: string;
  seconds: number;
  input: Record<string, any>;
  output: Record<string, any>;
}

/** A run with `brief=true`. */
interface Run {
  id: string;
  kind: string;
  query: string;
  status: RunStatus;
  dataset: string | null;
  version: number | null;
  parent: string | null;
  earlier: string[];
  answer: string;
  explanation: string;
  value: any;
  sheets: Rows[];
  corrections: string[];
  assumptions: { text: string; otherwise: any }[];
  plan: string[];
  code: string;
  execution_path: string[];
  checks: { name: string; passed: boolean; detail: string }[];
  reasons: string[];
  fault: string | null;
  notes: string[];
  files: string[];
  artifacts: { name: string; digest: string; size: number }[];
  charts: Figure[];
  usage: { calls: number; input_tokens: number; output_tokens: number; seconds: number; cost: number | null };
  trace: RunEvent[];
  request: Record<string, any> | null;
  [more: string]: any;
}

/** Where an answer's files and further rows come from: a run, or a replay. */
interface AnswerSource {
  file(name: string): Promise<Blob>;
  rows?(sheet: number, view: RowsView): Promise<Rows>;
  save?(sheet: number, format: "csv" | "xlsx", view: RowsView): Promise<void>;
}

/** A figure that a script drew. It has a `form` where its series show all that the picture does. */
interface Figure {
  file: string;
  title: string;
  x_label: string;
  y_label: string;
  form?: PlotType | "barh-upward" | "";
  series: { label: string; x: (string | number)[]; y: (number | null)[] }[];
}

type PlotType = "bar" | "barh" | "stacked" | "histogram" | "line" | "area" | "scatter" | "pie";

/** A chart, apart from how it looks. `x` is what is measured at, also where the bars lie sideways. */
interface Plot {
  type: PlotType;
  title?: string;
  x_label: string;
  y_label: string;
  x_type: "label" | "number" | "date";
  /** `lower` and `upper` draw a band around a line. */
  series: { name: string; x: (string | number)[]; y: (number | null)[]; lower?: number[]; upper?: number[] }[];
}
