// A data set, as the API describes it.

interface DataColumn {
  name: string;
  type: string;
  nulls: number;
  distinct?: number;
  min?: number | bigint | string;
  max?: number | bigint | string;
  frequent?: string[];
  unit?: string;
  holds?: string;
}

interface DataTable {
  name: string;
  rows: number;
  /** Of a table in a database. Where it gives no estimate, as for a view, `rows` is 0. */
  rows_estimated?: boolean;
  columns: DataColumn[];
  context: string[];
  /** What the reader decided. Only a table that was found in a grid of cells has `header_rows`. */
  recipe: { header_rows?: number[]; delimiter?: string | null };
}

interface DataFile {
  name: string;
  size: number;
  error: string | null;
  notes: string[];
  doubts: { code: string; text: string; tables: string[]; columns: string[] }[];
  tables: DataTable[];
}

interface Reading {
  encoding: string | null;
  date_order: string | null;
  decimal: string | null;
  recipe: object | null;
}

interface Dataset {
  id: string;
  name: string;
  kind: string;
  role: "viewer" | "editor" | "owner";
  owner: string | null;
  version: number | null;
  versions: number[];
  created: string | null;
  reading: Reading;
  hide_columns: string[];
  recipe: object;
  files: DataFile[];
}

interface Version {
  version: number;
  created: string;
  files: string[];
  count: number;
  reading: Reading;
  same_files_as: number | null;
}

/** What each part of a data set's screen gets. `show` takes the data set that a change has brought. */
interface DatasetProps {
  data: Dataset;
  editable: boolean;
  show: (data: Dataset) => void;
}
