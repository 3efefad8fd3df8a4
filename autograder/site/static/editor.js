// A CodeMirror editor for Python, whose text is stored as it is typed.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import * as store from "./store.js";

// The classes are Pygments', so that site.css colours an editor as it does the lesson's code.
const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: "k" },
  { tag: tags.string, class: "s" },
  { tag: tags.comment, class: "c" },
  { tag: tags.number, class: "mi" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "nf" },
]);

/** Put an editor in a `.editor` element.
 * @param {HTMLElement} place @param {string} key The store's key for the text.
 * @param {() => void} run The action of Ctrl+Enter and Shift+Enter. */
export function editorIn(place, key, run) {
  const text = () => store.get(key) || place.dataset.blank || "";
  const command = () => {
    run();
    return true;
  };
  let isFollowing = false; // True while the editor takes a text from the store.
  place.replaceChildren();
  const view = new EditorView({
    parent: place,
    doc: text(),
    extensions: [
      keymap.of(["Mod-Enter", "Shift-Enter"].map((keys) => ({ key: keys, run: command }))),
      keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
      pythonLanguage,
      indentUnit.of("    "),
      indentOnInput(),
      history(),
      lineNumbers(),
      EditorView.lineWrapping,
      bracketMatching(),
      syntaxHighlighting(COLOURS),
      EditorView.contentAttributes.of({ "aria-label": place.dataset.label ?? "", tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        // An empty text would mean that nothing was typed, and bring the blank back.
        if (docChanged && !isFollowing) store.set(key, state.doc.toString() || "\n");
      }),
    ],
  });
  store.watch(key, () => {
    const shown = view.state.doc.toString();
    if (text() === shown || text() === (shown || "\n")) return;
    isFollowing = true;
    view.dispatch({ changes: { from: 0, to: shown.length, insert: text() } });
    isFollowing = false;
  });
}
