/** What a link holds. `docs/page.md` describes each field. */
export interface State {
  text: string;
  language: string;
  given: string;
  bytes: string;
  view: string;
  draw: string;
  threads: string;
  at: string;
  thread: string;
}

export interface Names {
  functions: string[];
  atoms: string[];
  all: string[];
}

// `src/reply.rs` and `src/drawing.rs` describe the rest.
export interface Question extends Pick<State, "text" | "language" | "given" | "view" | "draw" | "threads"> {
  bits: number | null;
  at: number[];
  drawn: string;
  wantsSvg: boolean;
}

export interface Reply {
  language: string;
  results: Line[];
  chosen: number | null;
  picture: Drawing | null;
  notes: string[];
  /** A worker adds them to its first reply. */
  names?: Names;
}

export interface Line {
  key: string;
  line: number;
  column: number;
  name: string | null;
  text: string;
  refused: boolean;
  drawable: boolean;
}

export interface Drawing {
  identity: string;
  grids: Grid[] | null;
  bits: number;
  bitsInText: number | null;
  offers: { key: string; label: string }[];
  threads: string | null;
  svg: string | null;
}

/** `Cells` and `Owners` in the calculator. A list that does not apply is empty. */
export interface Grid {
  caption: string;
  rows: number;
  cols: number;
  further: [index: number, size: number][];
  offsets: Float64Array;
  labels: string[];
  banks: Uint8Array;
  teams: number[][];
  starts: Uint32Array;
  holders: Uint32Array;
  values: Uint32Array;
}

/** What the cells of a grid show, and which stand out. */
export interface Look {
  showsBanks: boolean;
  /** The team whose cells are marked, or -1. */
  team: number;
  /** The column-major index of the cell that is described, or -1. */
  pointed: number;
}

/** Which part of a grid is in view. All are in CSS pixels. */
export interface Frame {
  cellWidth: number;
  cellHeight: number;
  /** The room for the numbers of the rows and of the columns. */
  marginLeft: number;
  marginTop: number;
  /** How far the cells are scrolled. */
  left: number;
  top: number;
  width: number;
  height: number;
}

/** What `src/lib.rs` exports. */
export interface Calculator {
  memory: WebAssembly.Memory;
  buffer_of(length: number): number;
  answer(): number;
  names(): number;
}
