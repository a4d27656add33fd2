// Hover and completion in the editor, which the language server's code answers.

import { acceptCompletion, autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import { activateHover, closeHoverTooltips, type EditorView, hoverTooltip, keymap } from "@codemirror/view";
import element from "crelt";
import type { Candidate } from "./answer";
import { BOXES } from "./boxes";
import type { Compiler } from "./compiler";
import { markdown } from "./prose";

/** Longer than is usual, since pointing also lights what is under the mouse. */
const HOVER_MILLISECONDS = 600;
/** The kinds of name that the shader itself most likely means, which are listed first. */
const LIKELY_KINDS = ["Variable", "Field"];

/** A name that is being made up. Enter often follows one, and must not replace it by a known name. */
const NEW_NAME = /(\b(struct|class|enum|namespace|[ct]buffer)\s+|\)\s*:\s*)\w+/;

export function assistance(compiler: Compiler) {
  async function ask<Kind extends "hover" | "complete">(kind: Kind, state: EditorState, position: number) {
    const [source, flags, defines] = [state.doc.toString(), BOXES.flags.value, BOXES.defines.value];
    const reply = await compiler.ask({ kind, source, flags, defines, position });
    return reply && "answer" in reply ? reply.answer : undefined;
  }

  async function hover({ state }: EditorView, position: number) {
    const word = state.wordAt(position);
    if (!word || !isCode(state, word.to)) return null;
    const text = await ask("hover", state, word.from);
    if (!text) return null;
    const create = () => ({ dom: element("div", { class: "hover" }, markdown(text)) });
    return { pos: word.from, end: word.to, above: true, create };
  }

  async function complete(context: CompletionContext) {
    const { state, pos, explicit } = context;
    const from = context.matchBefore(/\w+/)?.from ?? pos;
    const isWanted =
      explicit || (from < pos && !context.matchBefore(NEW_NAME)) || context.matchBefore(/\.|::/);
    if (!isWanted || !isCode(state, pos)) return null;
    const candidates = await ask("complete", state, pos);
    return candidates ? { from, options: candidates.map(option), validFor: /^\w*$/ } : null;
  }

  function hoverAtCaret(view: EditorView) {
    activateHover(view, view.state.selection.main.head, 1, {
      until: (change) => change.docChanged || !!change.selection,
    });
    return true;
  }

  function closeHover(view: EditorView) {
    view.dispatch({ effects: closeHoverTooltips });
    return false;
  }

  return [
    hoverTooltip(hover, { hoverTime: HOVER_MILLISECONDS, hideOnChange: true }),
    autocompletion({ override: [complete], icons: false, filterStrict: true }),
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      { key: "F1", run: hoverAtCaret },
      { key: "Escape", run: closeHover },
    ]),
  ];
}

/** Whether the text before `position` is neither a comment, a string, a number, a directive nor a system value. */
function isCode(state: EditorState, position: number) {
  return !["comment", "string", "number", "meta"].includes(syntaxTree(state).resolveInner(position, -1).name);
}

function option({ name, kind, detail, summary }: Candidate) {
  return { label: name, detail, info: summary || undefined, boost: Number(LIKELY_KINDS.includes(kind)) };
}
