// What Python gives the page.

type Point = [number, number];
type Numbers = Uint8Array | Int16Array | Int32Array | Float64Array;

type Arrays = Record<string, { values: Numbers; width: number; length: number }>;

interface Look {
  theme: string | null;
  font: string;
  themes: Record<string, Record<string, string>>;
  bands: Record<string, number[][]>;
  size: Point;
}

interface Run {
  facts: Facts;
  numbers: string;
}

interface Mark {
  name: string;
  style: Record<string, string | number>;
  points: Point[];
  stamp?: string;
  head?: number;
  text?: string;
  drop?: number;
}

interface PictureFacts {
  box: [number, number, number, number];
  under: Mark[];
  still: Mark[];
  over: Mark[];
  level: number | null;
}

interface Facts {
  start: number;
  end: number;
  total: number;
  countsUpdates: boolean;
  rows: number;
  features: string[];
  classes: [string, string];
  rowWord: string;
  letters: string[];
  verdict: string;
  details: string[];
  answer: "last" | "pocket" | "average";
  bias: boolean;
  margin: number;
  cycle: { leadIn: number; period: number; lap: number | null } | null;
  code: { file: string; lines: string[]; suspects: number[] } | null;
  audit: {
    outcome: string;
    headline: string;
    explanation: string;
    evidence: string;
    reading: string;
    first: number | null;
    missed: { step: number; row: number } | null;
  } | null;
  ranking: { rows: number[]; tied: number };
  oscillation: { rows: number[]; lines: string[] } | null;
  suspects: number[];
  leftOut: Record<string, number[]>;
  window: string;
  subunits: number;
  hidden: number;
  pictures: PictureFacts[];
  arrays: Record<string, { type: "uint8" | "int16" | "int32" | "float64"; width: number; length: number }>;
}

// The playground. Only Python looks inside a state's points and view.

interface State {
  source: string;
  switches: Record<string, string>;
  points: unknown[];
}

type Edit = { kind: string } & Record<string, unknown>;

interface Overview {
  exposure: { size: Point; bands: number[]; lengths: number[] } | null;
  under: Mark[];
  points: Mark[];
  places: Point[];
  size: number;
  note: string;
}

interface Reply {
  state: State;
  picture: Overview;
  classes: [string, string];
  run: { updates: number; verdict: string; headline: string; reason: string; answer: string; cut: string } | null;
}

interface Start {
  state: State;
  sources: Record<string, string>;
  switches: Record<string, Record<string, string>>;
}
