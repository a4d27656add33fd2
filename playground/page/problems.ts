// Errors and warnings: underlined in the source, and listed under it with their targets.

import { setDiagnostics } from "@codemirror/lint";
import type { EditorView } from "@codemirror/view";
import element from "crelt";
import type { Finding, Note } from "./answer";
import { BOXES, markBoxes } from "./boxes";
import { byId } from "./dom";
import { prose } from "./prose";

const TARGET_COUNT = 3;

/** An error that the page reports for itself. */
export function pageError(message: string, more: Partial<Finding> = {}): Finding {
  return { severity: "error", message, range: null, box: null, targets: [], notes: [], help: null, ...more };
}

/** AMDGPU takes only some stages and features, so what it alone refuses is seldom the user's mistake. */
const isAmdgpuLimit = ({ severity, targets }: Finding) =>
  severity === "error" && targets.length === 1 && !!targets[0]?.startsWith("AMDGPU");

/** The targets that have a finding, unless all do. */
const targetsOf = ({ targets }: Finding) => (targets.length < TARGET_COUNT ? targets.join(", ") : "");

export function showProblems(editor: EditorView, all: Finding[]) {
  const findings = [...all.filter((it) => !isAmdgpuLimit(it)), ...all.filter(isAmdgpuLimit).slice(0, 1)];
  const marks = findings.flatMap((it) => {
    const severity = isAmdgpuLimit(it) ? ("info" as const) : it.severity;
    const message = targetsOf(it) ? `${targetsOf(it)}: ${it.message}` : it.message;
    return it.range ? [{ from: it.range[0], to: it.range[1], severity, message }] : [];
  });
  editor.dispatch(setDiagnostics(editor.state, marks));
  markBoxes(findings.filter(({ severity }) => severity === "error").map(({ box }) => box));

  const row = (kind: string, note: Note, targets = "") =>
    element(
      "li",
      { class: kind },
      element("b", `${kind} `),
      targets ? [element("span", { class: "targets" }, targets), " "] : null,
      placeButton(editor, note),
      " ",
      prose(note.message),
    );
  byId("problems").replaceChildren(
    ...findings.flatMap((it) => [
      row(isAmdgpuLimit(it) ? "limit" : it.severity, it, targetsOf(it)),
      ...it.notes.map((note) => row("note", note)),
      ...(it.help ? [row("help", { range: null, box: null, message: it.help })] : []),
    ]),
  );
}

/** Names the line or the box that a note is about, and goes there. */
function placeButton(editor: EditorView, { range, box }: Note) {
  if (box) return element("button", { onclick: () => BOXES[box].focus() }, BOXES[box].labels[0]?.textContent);
  if (!range) return null;
  const onclick = () => {
    editor.dispatch({
      selection: { anchor: Math.min(range[0], editor.state.doc.length) },
      scrollIntoView: true,
    });
    editor.focus();
  };
  return element("button", { onclick }, `line ${editor.state.doc.lineAt(range[0]).number}`);
}
