// What the compiler is asked, and what it answers. `hlslc::explain` documents the answer's parts.

/** All that the user writes. */
export interface Input {
  source: string;
  flags: string;
  defines: string;
}

export const isSame = (a: Input, b: Input) =>
  a.source === b.source && a.flags === b.flags && a.defines === b.defines;

/** The answer to each kind of request. */
export interface Answers {
  explain: Explanation | BoxMistake;
  /** Markdown about the word at `position`. */
  hover: string;
  complete: Candidate[];
  flags: [heading: string, flags: [spelling: string, meaning: string][]][];
}

export interface Request<Kind extends keyof Answers = keyof Answers> extends Partial<Input> {
  kind: Kind;
  position?: number;
}

export interface Reply<Kind extends keyof Answers = keyof Answers> {
  answer: Answers[Kind];
  milliseconds: number;
}

export type BoxName = "flags" | "defines";

/** Why the text of a box allowed no compilation. */
export interface BoxMistake {
  box: BoxName;
  mistake: string;
}

export interface Candidate {
  name: string;
  kind: string;
  detail: string;
  summary: string;
}

/** A stretch of the source. */
export type Range = [from: number, to: number];

export interface Placed {
  range: Range | null;
}

export interface Note extends Placed {
  message: string;
  /** The box that it is about, if it is not about the source. */
  box: BoxName | null;
}

export interface Finding extends Note {
  severity: "error" | "warning";
  targets: string[];
  notes: Note[];
  help: string | null;
}

export type Stage = "Program" | "Lowered" | "Optimised" | "Spirv" | "Dxil" | "Amdgpu" | "Reflection";

export type Line = [text: string, range: Range | null, operands: [string, string][], notes: string[]];

export interface Listing {
  stage: Stage;
  target: string;
  lines: Line[];
  linesLeftOut: number;
  bytes: number[] | null;
  failure: string | null;
}

export type Field = [name: string, detail: string, start: number, end: number];

export interface Placement {
  target: string;
  binding: string;
  fields: Field[];
  omitted: Field[];
}

export interface Mention extends Placed {
  member: string;
}

export interface Binding extends Placed {
  origin: string;
  uses: (Range | null)[];
  mentions: Mention[];
  placements: Placement[];
}

export type Axis = "x" | "y" | "z" | "face" | "slice" | "level" | "sample";

export interface Operand extends Placed {
  axis: Axis;
  text: string;
  value: number | null;
}

export interface Access extends Placed {
  kind: string;
  operation: string;
  isNormalised: boolean;
  isRemoved: boolean;
  footprint: "Point" | "Square" | "Scattered";
  operands: Operand[];
}

export interface Explanation {
  findings: Finding[];
  listings: Listing[];
  expressions: (Placed & { type: string })[];
  /** About calls, and about globals that are in no buffer. */
  remarks: Note[];
  bindings: Binding[];
  accesses: Access[];
}
