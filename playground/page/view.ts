// What the editor and the panes share: a text view that can be pointed at and lit.

import { defaultKeymap } from "@codemirror/commands";
import { syntaxHighlighting } from "@codemirror/language";
import { EditorSelection, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/** Hears where the user points in a view. The mouse overrules the caret until it leaves. */
export interface Pointer {
  hover(view: EditorView, position: number | null): void;
  caret(view: EditorView): void;
}

/** A set of decorations, and the effect that replaces it. */
export function layer() {
  const set = StateEffect.define<DecorationSet>();
  const field = StateField.define({
    create: () => Decoration.none,
    update: (old, change) => change.effects.find((it) => it.is(set))?.value ?? old.map(change.changes),
    provide: (self) => EditorView.decorations.from(self),
  });
  return { set, field };
}

export const lights = layer();

/** Makes a view report to `pointer`. Taking the focus is not pointing, so Tab leaves the lights as they are. */
export function pointable(label: string, pointer: Pointer): Extension {
  const listen = EditorView.updateListener.of(({ view, state, startState }) => {
    if (view.hasFocus && !state.selection.eq(startState.selection)) pointer.caret(view);
  });
  const mouse = EditorView.domEventObservers({
    click: (_, view) => pointer.caret(view),
    mouseleave: (_, view) => pointer.hover(view, null),
    mousemove(event, view) {
      const isOnText = event.clientY < view.documentTop + view.lineBlockAt(view.state.doc.length).bottom;
      if (!event.buttons) pointer.hover(view, isOnText ? view.posAtCoords(event, false) : null);
    },
  });
  return [
    listen,
    mouse,
    scrollAlone,
    lights.field,
    keymap.of(defaultKeymap),
    syntaxHighlighting(classHighlighter),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": label }),
  ];
}

export function setText(view: EditorView, text: string) {
  // Replacing the text loses the place that the view was scrolled to.
  if (text === view.state.doc.toString()) return;
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
}

/** Scrolls the view to show `from`, and `to` if that fits. */
export function reveal(view: EditorView, from: number, to: number) {
  view.dispatch({ effects: EditorView.scrollIntoView(EditorSelection.range(to, from), { y: "center" }) });
}

/** Carries out `reveal`. CodeMirror's own way would scroll the whole page too. */
const scrollAlone = EditorView.scrollHandler.of((view, { from, to }, { y }) => {
  if (y !== "center") return false;
  const box = view.scrollDOM;
  const [top, bottom] = [view.lineBlockAt(from).top, view.lineBlockAt(to).bottom + view.documentPadding.top];
  if (top < box.scrollTop || bottom > box.scrollTop + box.clientHeight) {
    box.scrollTop = top - Math.max(0, (box.clientHeight - (bottom - top)) / 2);
  }
  return true;
});
