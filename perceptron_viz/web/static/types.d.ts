// What web/facts.py, web/picture.py and web/plain_marks.py put into the page.

type Point = [number, number];
type Numbers = Uint8Array | Int16Array | Int32Array | Float64Array;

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
  audit: {
    outcome: string;
    headline: string;
    explanation: string;
    reading: string;
    first: number | null;
    missed: { step: number; row: number; text: string } | null;
  } | null;
  ranking: { rows: number[]; tied: number };
  oscillation: { rows: number[]; lines: string[] } | null;
  suspects: number[];
  leftOut: Record<string, number[]>;
  window: string;
  theme: string | null;
  font: string;
  themes: Record<string, Record<string, string>>;
  size: Point;
  subunits: number;
  hidden: number;
  pictures: PictureFacts[];
  arrays: Record<string, { type: "uint8" | "int16" | "int32" | "float64"; width: number; length: number }>;
}
