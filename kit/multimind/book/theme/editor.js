// CodeMirror, set up for a cell of Python.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { HighlightStyle, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";

// These are Pygments' classes, so that the book's other code has the same colours.
const colours = HighlightStyle.define([
  { tag: tags.keyword, class: "k" },
  { tag: [tags.bool, tags.null], class: "kc" },
  { tag: tags.string, class: "s" },
  { tag: tags.number, class: "mi" },
  { tag: tags.comment, class: "c1" },
  { tag: tags.operator, class: "o" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "nf" },
  { tag: tags.definition(tags.className), class: "nc" },
]);

export const editorOf = (doc, { label, onChange, onRun }) => new EditorView({
  doc,
  extensions: [
    keymap.of([...["Shift-Enter", "Mod-Enter"].map((key) => ({ key, run: () => (onRun(), true) })), ...defaultKeymap, ...historyKeymap, indentWithTab]),
    python(), indentUnit.of("    "), indentOnInput(), bracketMatching(), history(), syntaxHighlighting(colours),
    EditorView.lineWrapping,
    EditorView.editorAttributes.of({ class: "code" }),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: 0 }),
    EditorView.updateListener.of((update) => update.docChanged && onChange(update.state.doc.toString())),
  ],
});
