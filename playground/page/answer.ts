// What the compiler is asked, and what it answers. `hlslc::explain` documents the answer's parts.

export interface Request {
  source: string;
  flags: string;
  defines: string;
}

/** A stretch of the source. */
export type Range = [from: number, to: number];

export interface Placed {
  range: Range | null;
}

export interface Note extends Placed {
  message: string;
}

export interface Diagnostic extends Note {
  severity: "error" | "warning";
  notes: Note[];
  help: string | null;
}

export type Stage = "Program" | "Lowered" | "Optimised" | "Spirv" | "Dxil" | "Amdgpu" | "Reflection";

export type Line = [text: string, range: Range | null, operands: [string, string][], notes: string[]];

export interface Listing {
  stage: Stage;
  title: string;
  lines: Line[];
  bytes: number[] | null;
  failure: string | null;
}

export type Field = [name: string, start: number, end: number];

export interface Binding extends Placed {
  origin: string;
  uses: (Range | null)[];
  placements: { target: string; binding: string; fields: Field[] }[];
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
  operands: Operand[];
}

export interface Explanation {
  diagnostics: Diagnostic[];
  listings: Listing[];
  expressions: (Placed & { type: string })[];
  calls: Note[];
  bindings: Binding[];
  accesses: Access[];
}

/** A string says why there was no compilation. */
export type Answer = Explanation | string;

export interface Reply {
  answer: Answer;
  milliseconds: number;
}
