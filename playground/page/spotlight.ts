// What is pointed at, lit in every view and explained in the inspector.

import type { EditorView } from "@codemirror/view";
import type { Explanation } from "./answer";
import { lightSource } from "./editor";
import { accessesOf, bindingsOf, type Focus, focusAt, membersOf } from "./focus";
import { inspect } from "./inspector";
import type { Pane } from "./pane";
import { reveal } from "./view";

export class Spotlight {
  /** Of the source as it is now, if that compiles. */
  private explanation?: Explanation;
  /** While an edit is being compiled, the old lights stay rather than flicker. */
  private isFrozen = true;
  /** The view whose caret points when the mouse does not. */
  private caretView: EditorView;
  /** What is lit, as a key, since the mouse moves far more often than that changes. */
  private shown = "";

  constructor(
    private readonly editor: EditorView,
    private readonly panes: Pane[],
  ) {
    this.caretView = editor;
  }

  freeze() {
    this.isFrozen = true;
  }

  /** Takes up a new compilation, and lights what the editor's caret is on. */
  explain(explanation: Explanation | undefined) {
    [this.explanation, this.isFrozen, this.caretView, this.shown] = [explanation, false, this.editor, ""];
    this.followCaret();
  }

  hover(view: EditorView, position: number | null) {
    this.light((position !== null && this.focusIn(view, position)) || this.caretFocus(), view);
  }

  caret(view: EditorView) {
    this.caretView = view;
    // A view may not be changed while it reports a change.
    queueMicrotask(() => this.followCaret());
  }

  private followCaret() {
    this.light(this.caretFocus(), this.caretView);
    for (const pane of this.panes) if (pane.view !== this.caretView) pane.placeCaret();
  }

  private focusIn(view: EditorView, position: number): Focus | null {
    if (!this.explanation) return null;
    const pane = this.panes.find((pane) => pane.view === view);
    return pane ? pane.focusAt(position) : focusAt(this.explanation, view.state, position);
  }

  private caretFocus() {
    const { from, to, head } = this.caretView.state.selection.main;
    const isSelection = this.explanation && this.caretView === this.editor && from < to;
    return isSelection ? { from, to } : this.focusIn(this.caretView, head);
  }

  /** Lights `focus` everywhere, and scrolls to it in every view but the one that the user is in. */
  private light(focus: Focus | null, origin: EditorView) {
    if (this.isFrozen) return;
    const { editor, explanation } = this;
    const bindings = explanation && focus ? bindingsOf(explanation, focus) : [];
    const key = JSON.stringify(focus && [focus.from, focus.to, bindings.map((it) => membersOf(it, focus))]);
    if (key === this.shown) return;
    this.shown = key;
    lightSource(editor, focus, explanation && focus ? accessesOf(explanation, focus) : []);
    if (focus && origin !== editor) reveal(editor, focus.from, focus.to);
    const declarations = bindings.map(({ range }) => range);
    for (const pane of this.panes) {
      pane.light(focus, declarations);
      if (pane.view !== origin) pane.reveal();
    }
    inspect(explanation, editor.state.doc.toString(), focus);
  }
}
