// Ties the page together: edits go to the compiler, its answers to the panes, and pointing to all of them.

import type { EditorView } from "@codemirror/view";
import element from "crelt";
import type { Diagnostic, Explanation, Reply, Stage } from "./answer";
import { compiler, load } from "./compiler";
import { createEditor, lightSource, showDiagnostics } from "./editor";
import { accessesOf, bindingsOf, type Focus, focusAt } from "./focus";
import { inspect } from "./inspector";
import { LESSONS, type Lesson } from "./lessons";
import { fromFragment, toFragment } from "./link";
import { Pane } from "./pane";
import { prose } from "./prose";
import { type Pointer, reveal, setText } from "./view";

const HINT = "Point at the source or at a listing, or move the caret, to see what belongs together.";

const byId = (id: string) => document.getElementById(id) as HTMLElement;
const [flags, defines] = [byId("flags"), byId("defines")] as [HTMLInputElement, HTMLInputElement];
const panes = new Map<Stage, Pane>();

let lesson: Lesson | undefined;
/** Of the source as it is now, if that compiles. */
let explanation: Explanation | undefined;
/** The view whose caret points when the mouse does not. */
let caretView: EditorView | undefined;
let shownFocus = "";
let linkTimer = 0;

const pointer: Pointer = {
  hover: (view, position) => light((position !== null && focusIn(view, position)) || caretFocus(), view),
  caret(view) {
    caretView = view;
    // A view may not be changed while it reports a change.
    queueMicrotask(() => light(caretFocus(), view));
  },
};
const editor = createEditor(byId("source"), pointer, edited);
const compile = compiler(load(byId("compiler").textContent ?? ""), answered);

function work() {
  return { source: editor.state.doc.toString(), flags: flags.value, defines: defines.value };
}

function edited() {
  [explanation, caretView] = [undefined, undefined];
  document.body.ariaBusy = "true";
  compile(work());
  // Browsers limit how often the address may change.
  clearTimeout(linkTimer);
  linkTimer = window.setTimeout(updateLink, 400);
}

function updateLink() {
  history.replaceState(null, "", toFragment({ lesson, ...work() }));
}

function answered({ answer, milliseconds }: Reply) {
  const diagnostics: Diagnostic[] =
    typeof answer === "string"
      ? [{ severity: "error", message: answer, range: null, notes: [], help: null }]
      : answer.diagnostics;
  showDiagnostics(editor, byId("problems"), diagnostics);
  explanation = typeof answer !== "string" && answer.listings.length ? answer : undefined;
  for (const listing of explanation?.listings ?? []) {
    const pane = panes.get(listing.stage) ?? new Pane(byId("panes"), listing, pointer);
    panes.set(listing.stage, pane);
    pane.show(listing);
  }
  if (!explanation) for (const pane of panes.values()) pane.expire();
  byId("panes").classList.toggle("expired", !explanation);
  const hasErrors = diagnostics.some(({ severity }) => severity === "error");
  byId("status").textContent = hasErrors ? "Does not compile" : `Compiled in ${milliseconds.toFixed(1)} ms`;
  document.body.ariaBusy = "false";
  shownFocus = "";
  light(caretFocus(), editor);
}

function focusIn(view: EditorView, position: number): Focus | null {
  if (!explanation) return null;
  const pane = [...panes.values()].find((pane) => pane.view === view);
  return pane ? pane.focusAt(position) : focusAt(explanation, view.state, position);
}

function caretFocus() {
  const view = caretView ?? editor;
  const { from, to, head } = view.state.selection.main;
  return explanation && view === editor && from < to ? { from, to } : focusIn(view, head);
}

/** Lights `focus` everywhere, and scrolls to it in every view but the one that the user is in. */
function light(focus: Focus | null, origin: EditorView) {
  // While an edit is being compiled, the old lights stay rather than flicker.
  if (document.body.ariaBusy === "true" || shownFocus === JSON.stringify(focus)) return;
  shownFocus = JSON.stringify(focus);
  const [accesses, bindings, details] =
    explanation && focus
      ? [
          accessesOf(explanation, focus),
          bindingsOf(explanation, focus),
          inspect(explanation, work().source, focus),
        ]
      : [[], [], []];
  lightSource(editor, focus, accesses);
  if (focus && origin !== editor) reveal(editor, focus.from, focus.to);
  for (const pane of panes.values()) {
    pane.light(
      focus,
      bindings.map(({ range }) => range),
    );
    if (pane.view !== origin) pane.reveal();
  }
  byId("inspector").replaceChildren(...(details.length ? details : [element("p", { class: "hint" }, HINT)]));
}

function openLink(url: string) {
  const linked = fromFragment(new URL(url).hash);
  [lesson, flags.value, defines.value] = [linked.lesson, linked.flags, linked.defines];
  setText(editor, linked.source);
  const line = linked.source === lesson?.source ? lesson.line : 1;
  editor.dispatch({ selection: { anchor: editor.state.doc.line(line).to } });
  edited();
  byId("lesson").replaceChildren(...prose(lesson?.introduction ?? ""));
  for (const [index, link] of links.entries()) link.ariaCurrent = String(LESSONS[index] === lesson);
}

// The address is brought up to date first, so that Back returns to the latest edit.
const links = LESSONS.map(({ name, title }) =>
  element("a", { href: `#lesson=${name}`, onclick: updateLink }, title),
);
byId("lessons").append(...links);
flags.oninput = defines.oninput = edited;
byId("share").onclick = async () => {
  updateLink();
  const copy = async () => navigator.clipboard.writeText(location.href);
  byId("share").textContent = await copy().then(
    () => "Copied",
    () => "Copy it from the address bar",
  );
  setTimeout(() => byId("share").replaceChildren("Copy link"), 3000);
};
byId("theme").onclick = () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
};
self.onhashchange = ({ newURL }) => openLink(newURL);
openLink(location.href);
