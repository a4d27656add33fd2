// What the browser keeps for the page. Each value is kept twice: for this window, so that another window cannot
// change what a reload shows, and for later visits. A browser may refuse both, or be full.

const PREFIX = "hlslc ";

/** Gives `undefined` if the browser refuses. */
function attempt<Result>(action: () => Result) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function parse(text: string | null): unknown {
  return text === null ? undefined : JSON.parse(text);
}

/** The value that this window last remembered under `key`, or else that any did, or `undefined`. */
export function recall(key: string) {
  return attempt(() => parse(sessionStorage.getItem(PREFIX + key) ?? localStorage.getItem(PREFIX + key)));
}

/** The value that any window last remembered under `key`, which `remember` would replace. */
export function recallShared(key: string) {
  return attempt(() => parse(localStorage.getItem(PREFIX + key)));
}

/** Drops this window's own value of `key`, so that `recall` gives the shared one. */
export function forgetOwn(key: string) {
  attempt(() => sessionStorage.removeItem(PREFIX + key));
}

/** Says whether the value was kept. Later visits forget a key whose value is `null`. */
export function remember(key: string, value: unknown) {
  const kept = attempt(() => {
    sessionStorage.setItem(PREFIX + key, JSON.stringify(value));
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  });
  return kept ?? false;
}

/** The remembered keys that begin with `start`. */
export function keysStarting(start: string) {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys.filter((key) => key.startsWith(PREFIX + start)).map((key) => key.slice(PREFIX.length));
}
