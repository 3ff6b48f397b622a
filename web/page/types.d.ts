/** What a link holds. */
export interface State {
  text: string;
  language: string;
  given: string;
  bytes: string;
  view: string;
}

// `src/reply.rs` describes the rest.
export interface Question extends Omit<State, "bytes"> {
  bytes: number;
  chosen: number | null;
}

export interface Reply {
  language: string;
  results: Line[];
  chosen: number | null;
  picture: Drawing | null;
  notes: string[];
}

export interface Line {
  line: number;
  column: number;
  name: string | null;
  text: string;
  refused: boolean;
  drawable: boolean;
}

export interface Drawing {
  svg: string;
  grids: Grid[];
}

export interface Grid {
  rows: number;
  cols: number;
  offsets: number[];
  banks: number[];
  owners: [thread: number, value: number][][];
}
