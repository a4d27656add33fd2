// The source's editor, and the lights in it.

import { history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { Access } from "./answer";
import type { Focus } from "./focus";
import { hlsl } from "./languages";
import type { Tab } from "./tab";
import { lights, type Pointer, pointable } from "./view";

const PLACEHOLDER = "Write or paste a shader, such as\nfloat4 main() : SV_Target { return 1; }";

/** One view, which keeps each tab's caret and history of edits apart. */
export class Editor {
  readonly view: EditorView;
  private readonly extensions: Extension;
  private readonly states = new Map<Tab, EditorState>();
  /** The tab that the caret and history in the view belong to. */
  tab?: Tab;

  constructor(parent: Element, pointer: Pointer, assistance: Extension, onEdit: () => void) {
    this.view = new EditorView({ parent });
    this.extensions = [
      hlsl,
      lineNumbers(),
      history(),
      bracketMatching(),
      indentOnInput(),
      indentUnit.of("    "),
      placeholder(PLACEHOLDER),
      assistance,
      keymap.of([...historyKeymap, ...lintKeymap]),
      EditorView.updateListener.of((update) => update.docChanged && onEdit()),
      pointable("Shader source", pointer),
    ];
  }

  /** Shows a tab as it was left. A lesson starts with the caret on the line that it is about. */
  open(tab: Tab) {
    if (this.tab) this.states.set(this.tab, this.view.state);
    this.tab = tab;
    const { source } = tab.input;
    const [left, lesson] = [this.states.get(tab), tab.original.lesson];
    if (left?.doc.toString() === source) return this.view.setState(left);
    this.view.setState(EditorState.create({ doc: source, extensions: this.extensions }));
    const { doc } = this.view.state;
    this.view.dispatch({ selection: { anchor: doc.line(Math.min(lesson?.line ?? 1, doc.lines)).to } });
  }
}

/** Lights the focus, and underlines each operand in the colour of its axis. */
export function lightSource(view: EditorView, focus: Focus | null, accesses: Access[]) {
  const mark = (name: string, from: number, to: number) =>
    from < to ? [Decoration.mark({ class: name }).range(from, to)] : [];
  const operands = accesses.flatMap((access) => access.operands);
  const marks = [
    ...(focus ? mark("lit", focus.from, focus.to) : []),
    ...operands.flatMap(({ range, axis }) => (range ? mark(`operand ${axis}`, ...range) : [])),
  ];
  view.dispatch({ effects: lights.set.of(Decoration.set(marks, true)) });
}
