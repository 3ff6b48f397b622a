// The text, in CodeMirror.

/** @import { CompletionContext, Completion } from "@codemirror/autocomplete" */
/** @import { ViewUpdate } from "@codemirror/view" */
/** @import { Line } from "./types.js" */
import { acceptCompletion, autocompletion, moveCompletionSelection } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import { byId } from "./elements.js";

/** @typedef {(movedLine: (line: number) => number | null) => void} Listener */

const view = new EditorView({ parent: byId("text") });
/** @type {Completion[]} */
let completions = [];

/** @param {CompletionContext} context */
function complete(context) {
  const word = context.matchBefore(/[A-Za-z]\w*/);
  const isComment = /^\s*(#|\/\/)/.test(context.state.doc.lineAt(context.pos).text);
  if (!context.explicit && (!word || word.text.length < 2 || isComment)) return null;
  return { from: word?.from ?? context.pos, options: completions, validFor: /^\w*$/ };
}

/** Takes the marked completion, or else the first. @param {EditorView} own */
const takeCompletion = (own) => acceptCompletion(own) || (moveCompletionSelection(true)(own) && acceptCompletion(own));

/**
 * Where a line is after an edit. It is nowhere if the edit replaced all of it.
 * @param {ViewUpdate} update
 * @param {number} number
 */
function movedLine({ startState, state, changes }, number) {
  if (number < 1 || number > startState.doc.lines) return null;
  const line = startState.doc.line(number);
  const start = line.from + Math.max(line.text.search(/\S/), 0);
  let isGone = false;
  changes.iterChangedRanges((from, to) => (isGone ||= from <= start && line.to <= to && from < to));
  return isGone ? null : state.doc.lineAt(changes.mapPos(start, 1)).number;
}

/**
 * Starts anew with this text, so that undo does not lead into another link.
 * @param {string} text
 * @param {Listener} edited
 */
export function openText(text, edited) {
  const extensions = [
    lineNumbers(),
    lintGutter(),
    highlightActiveLineGutter(),
    history(),
    // With none marked at first, Enter after a name is still a new line.
    autocompletion({ override: [complete], selectOnOpen: false, icons: false, interactionDelay: 0 }),
    keymap.of([{ key: "Tab", run: takeCompletion }, ...defaultKeymap, ...historyKeymap]),
    EditorView.contentAttributes.of({ "aria-labelledby": "invitation" }),
    EditorView.updateListener.of((update) => update.docChanged && edited((line) => movedLine(update, line))),
  ];
  view.setState(EditorState.create({ doc: text, extensions }));
}

export const currentText = () => view.state.doc.toString();

/** @param {string[]} names */
export function offerCompletions(names) {
  completions = names.map((label) => ({ label }));
}

/**
 * The character at a result's place. The calculator counts characters, and the editor counts units of UTF-16.
 * @param {Line} result
 */
function rangeOf({ line, column }) {
  const { from, text } = view.state.doc.line(Math.min(line, view.state.doc.lines));
  const letters = [...text];
  const start = from + letters.slice(0, column - 1).join("").length;
  return { from: start, to: start + (letters[column - 1]?.length ?? 0) };
}

/** @param {Line[]} errors */
export function markErrors(errors) {
  const marks = errors.map((error) => {
    const { from, to } = rangeOf(error);
    const end = Math.max(to, view.state.wordAt(from)?.to ?? to);
    return { from, to: end, severity: /** @type {const} */ ("error"), message: error.text };
  });
  view.dispatch(setDiagnostics(view.state, marks));
}

/** @param {Line} result */
export function goTo(result) {
  const { from, to } = rangeOf(result);
  view.dispatch({ selection: { anchor: from, head: to }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
  view.focus();
}

/** Puts `text` at the cursor. @param {string} text */
export function insert(text) {
  view.dispatch(view.state.replaceSelection(text), { scrollIntoView: true });
  view.focus();
}
