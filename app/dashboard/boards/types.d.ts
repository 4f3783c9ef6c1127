// A board, as the API describes it.

interface Parameter {
  name: string;
  type: "text" | "integer" | "number" | "boolean" | "date" | "month";
  many: boolean;
  default: unknown;
  relative: boolean;
  choices: unknown[] | null;
}

interface Filter extends Parameter {
  mixed: boolean;
}

interface Tile {
  id: string;
  name: string;
  width: number;
  height: number;
  owned: boolean;
  run: string | null;
  dataset: string | null;
  dataset_name: string | null;
  parameters: Parameter[];
  problem: string | null;
}

interface Board {
  id: string;
  name: string;
  role: "viewer" | "editor" | "owner";
  filters: Record<string, unknown>;
  tiles: Tile[];
}
