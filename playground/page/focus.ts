// The stretch of source that is pointed at, and what belongs to it.

import type { EditorState } from "@codemirror/state";
import type { Explanation, Range } from "./answer";

export interface Focus {
  from: number;
  to: number;
  /** A whole line also holds what starts in it and ends later. */
  isLine?: boolean;
}

export const focusOn = ([from, to]: Range): Focus => ({ from, to });

/** Whether `range` is part of the focus. */
export function holds({ from, to, isLine }: Focus, range: Range | null) {
  return !!range && from <= range[0] && range[0] < to && (!!isLine || range[1] <= to);
}

/** Whether the focus is part of `range`. */
export function isInside({ from, to }: Focus, range: Range | null) {
  return !!range && range[0] <= from && to <= range[1];
}

export const touches = (focus: Focus, range: Range | null) => holds(focus, range) || isInside(focus, range);

export function narrowest(ranges: (Range | null)[]) {
  return ranges.filter((range) => !!range).sort((a, b) => a[1] - a[0] - (b[1] - b[0]))[0];
}

/** The innermost expression at `position` that is left after the passes, or else the line. */
export function focusAt({ listings }: Explanation, state: EditorState, position: number): Focus {
  const line = state.doc.lineAt(position);
  const code = listings.find((listing) => listing.stage === "Optimised")?.lines ?? [];
  const isHere = (range: Range | null) =>
    range && line.from <= range[0] && range[0] <= position && position < range[1];
  const range = narrowest(code.map(([, range]) => range).filter(isHere));
  return range ? focusOn(range) : { from: line.from + line.text.search(/\S|$/), to: line.to, isLine: true };
}

/** The resources that the focus uses or declares. */
export function bindingsOf({ bindings }: Explanation, focus: Focus) {
  return bindings.filter(({ range, uses }) => touches(focus, range) || uses.some((use) => holds(focus, use)));
}

export function accessesOf({ accesses }: Explanation, focus: Focus) {
  return accesses.filter(({ range }) => touches(focus, range));
}
