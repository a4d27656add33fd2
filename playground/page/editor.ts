// The source: its editor, and the errors and lights in it.

import { history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import element from "crelt";
import type { Access, Diagnostic, Note } from "./answer";
import type { Focus } from "./focus";
import { hlsl } from "./languages";
import { prose } from "./prose";
import { lights, type Pointer, textView } from "./view";

export function createEditor(parent: Element, pointer: Pointer, onEdit: () => void) {
  return textView(parent, "Shader source", pointer, [
    hlsl,
    lineNumbers(),
    history(),
    bracketMatching(),
    indentOnInput(),
    indentUnit.of("    "),
    keymap.of([...historyKeymap, ...lintKeymap]),
    EditorView.lineWrapping,
    EditorView.updateListener.of((update) => update.docChanged && onEdit()),
  ]);
}

/** Underlines the diagnostics, and lists them in `list`. */
export function showDiagnostics(view: EditorView, list: Element, diagnostics: Diagnostic[]) {
  const marks = diagnostics.flatMap(({ range, severity, message }) =>
    range ? [{ from: range[0], to: range[1], severity, message }] : [],
  );
  view.dispatch(setDiagnostics(view.state, marks));

  const row = (kind: string, { range, message }: Note) => {
    const go = (anchor: number) => {
      view.dispatch({ selection: { anchor }, scrollIntoView: true });
      view.focus();
    };
    const place =
      range &&
      element("button", { onclick: () => go(range[0]) }, `line ${view.state.doc.lineAt(range[0]).number}`);
    return element("li", { class: kind }, element("b", `${kind} `), place, " ", prose(message));
  };
  list.replaceChildren(
    ...diagnostics.flatMap((diagnostic) => [
      row(diagnostic.severity, diagnostic),
      ...diagnostic.notes.map((note) => row("note", note)),
      ...(diagnostic.help ? [row("help", { range: null, message: diagnostic.help })] : []),
    ]),
  );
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
