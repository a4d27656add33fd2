// One piece of work: a lesson, the blank tab or an opened link, with the user's changes to it.

import { type Input, isSame } from "./answer";
import { fromFragment, type Linked, toFragment } from "./link";
import { keysStarting, recall, remember } from "./storage";

const DRAFT = "draft ";

function isInput(value: unknown): value is Input {
  const { source, flags, defines } = Object(value);
  return [source, flags, defines].every((text) => typeof text === "string");
}

export class Tab {
  /** What it holds before any edit. */
  readonly original: Linked;
  /** The last edit since the page was loaded, which the browser may have refused to keep. */
  private edited?: Input;

  /** `origin` is the fragment that it starts from, and the name that it is kept under. */
  constructor(readonly origin: string) {
    this.original = fromFragment(origin);
  }

  /** The origins of the tabs whose edits are kept. */
  static keptOrigins() {
    return keysStarting(DRAFT).map((key) => key.slice(DRAFT.length));
  }

  get input(): Input {
    const draft = this.edited ?? recall(DRAFT + this.origin);
    const { source, flags, defines } = isInput(draft) ? draft : this.original;
    return { source, flags, defines };
  }

  get isEdited() {
    return !isSame(this.input, this.original);
  }

  /** Whether nothing is known of any edit, or of a reset. */
  get isUntouched() {
    return !this.edited && recall(DRAFT + this.origin) === undefined;
  }

  /** A link to it as it is now. */
  get fragment() {
    return this.isEdited ? toFragment({ lesson: this.original.lesson, ...this.input }) : this.origin;
  }

  /** Says whether the browser has kept the edit. */
  save(input: Input) {
    this.edited = input;
    return remember(DRAFT + this.origin, this.isEdited ? input : null);
  }
}
