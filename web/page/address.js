// Keeps the link in the address. Browsers limit how often that may change, so it lags behind the keys.

const UNWRITTEN = "unwritten link";

/** Gives the link that the address lacks, if it lags. @type {(() => string) | null} */
let unwritten = null;

/** @param {() => string} link */
export function writeLater(link) {
  unwritten = link;
}

export function writeNow() {
  if (unwritten) history.replaceState(null, "", unwritten());
  unwritten = null;
}

/** The link that the user has come to. What was not written belongs to the one before, and is dropped. */
export function currentLink() {
  unwritten = null;
  return location.hash;
}

/** Takes up what was typed in the moment before a reload, which loads the address as it then was. */
export function recover() {
  try {
    const [written, link] = JSON.parse(sessionStorage.getItem(UNWRITTEN) ?? "[]");
    sessionStorage.removeItem(UNWRITTEN);
    if (written === location.hash) history.replaceState(null, "", link);
  } catch {
    // The user forbids storage, and the page works without it.
  }
}

addEventListener("pagehide", () => {
  if (unwritten) sessionStorage.setItem(UNWRITTEN, JSON.stringify([location.hash, unwritten()]));
});
