type Role = "viewer" | "editor" | "owner";

/** A run as its conversation lists it. */
interface Turn {
  id: string;
  kind: string;
  query: string;
  status: RunStatus;
  created?: string;
  dataset: string | null;
  dataset_name?: string | null;
  /** Null once the data set is gone, or no longer the reader's. */
  dataset_role?: Role | null;
  asker?: string | null;
  withheld?: string | null;
}

interface Talk {
  id: string;
  role: Role;
  owner: string | null;
  runs: Turn[];
}

/** A run's place in its conversation, and what the reader may do with it. */
interface Setting {
  turn: Turn;
  before?: Turn;
  canAsk: boolean;
  onEnd(status: RunStatus): void;
  onFollow?(): void;
  onDelete(): void;
}

/** One of two results' tables. `marks` has, for each row, the places of the cells that differ. */
interface Marked extends Rows {
  marks: number[][];
}
