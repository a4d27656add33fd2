// Ties the page together: edits go to their tab and to the compiler, and its answers to the panes.

import { isolateHistory } from "@codemirror/commands";
import type { Input } from "./answer";
import { assistance } from "./assist";
import { BOXES, setUpBoxes } from "./boxes";
import { Compiler, load } from "./compiler";
import { byId } from "./dom";
import { Editor } from "./editor";
import { setUpHeader } from "./header";
import { Navigation } from "./navigation";
import { type Outcome, outcomeOf } from "./outcome";
import { PANE_KINDS, Pane } from "./pane";
import { showProblems } from "./problems";
import { prose } from "./prose";
import { Spotlight } from "./spotlight";
import type { Pointer } from "./view";

const DAMAGED =
  "This link is cut short or damaged, so some or all of its shader is missing. Ask for the whole link.";
const NOT_KEPT = "This browser will not store your edits. To keep them, copy the link.";
const MOVED = "Another window has edited this tab too. Its text stays there, and yours is now in a new tab.";

const module = load(byId("compiler").textContent ?? "");
const compiler = new Compiler(module);
/** Answers the editor's questions, so that they and the compilations do not wait for each other. */
const assistant = new Compiler(module);

const pointer: Pointer = {
  hover: (view, position) => spotlight.hover(view, position),
  caret: (view) => spotlight.caret(view),
};
const editor = new Editor(byId("source"), pointer, assistance(assistant), edited);
const panes = PANE_KINDS.map((kind) => new Pane(byId("panes"), kind, pointer));
const spotlight = new Spotlight(editor.view, panes);
const navigation = new Navigation(byId("tabs"), opened);
const resetButton = byId<HTMLButtonElement>("reset");

/** What Reset has just replaced. */
let beforeReset: Input | undefined;

function opened() {
  const { tab } = navigation;
  const { lesson, isDamaged } = tab.original;
  [BOXES.flags.value, BOXES.defines.value] = [tab.input.flags, tab.input.defines];
  editor.open(tab);
  byId("lesson").replaceChildren(...prose(lesson?.introduction ?? ""));
  byId("notice").textContent = isDamaged ? DAMAGED : "";
  for (const pane of panes) pane.clear();
  showProblems(editor.view, []);
  offerReset();
  compile();
}

function currentInput(): Input {
  return { source: editor.view.state.doc.toString(), flags: BOXES.flags.value, defines: BOXES.defines.value };
}

function edited() {
  const notice = byId("notice");
  if (navigation.tab.isEditedElsewhere) {
    navigation.moveToCopy();
    editor.tab = navigation.tab;
    notice.textContent = MOVED;
  }
  if (!navigation.tab.save(currentInput())) notice.textContent = NOT_KEPT;
  else if (notice.textContent !== MOVED) notice.textContent = "";
  navigation.edited();
  offerReset();
  compile();
}

/** `replaced` is the input that a reset has just replaced, which the button then offers to bring back. */
function offerReset(replaced?: Input) {
  beforeReset = replaced;
  resetButton.textContent = replaced ? "Undo reset" : "Reset";
  resetButton.disabled = !replaced && !navigation.tab.isEdited;
}

function reset() {
  const { input, original } = navigation.tab;
  const [{ source, flags, defines }, replaced] = beforeReset ? [beforeReset] : [original, input];
  [BOXES.flags.value, BOXES.defines.value] = [flags, defines];
  const changes = { from: 0, to: editor.view.state.doc.length, insert: source };
  if (source === input.source) edited();
  else editor.view.dispatch({ changes, annotations: isolateHistory.of("full") });
  offerReset(replaced);
}

async function compile() {
  const input = currentInput();
  document.body.ariaBusy = "true";
  spotlight.freeze();
  for (const pane of panes) pane.awaitResult();
  const reply = await compiler.ask({ kind: "explain", ...input });
  if (reply) show(outcomeOf(reply, input.source));
}

function show({ status, findings, explanation }: Outcome) {
  showProblems(editor.view, findings);
  for (const pane of panes) {
    const listing = explanation?.listings.find(({ stage }) => stage === pane.kind.stage);
    if (listing) pane.show(listing);
    else pane.expire();
  }
  byId("panes").classList.toggle("expired", !explanation);
  byId("status").textContent = status;
  spotlight.explain(explanation);
  document.body.ariaBusy = "false";
}

resetButton.onclick = reset;
setUpBoxes(assistant, edited);
setUpHeader(() => navigation.update());
opened();
