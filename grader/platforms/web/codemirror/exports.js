// What the page uses of CodeMirror.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

export { indentWithTab } from "@codemirror/commands";
export { indentUnit } from "@codemirror/language";
export { setDiagnostics } from "@codemirror/lint";
export { EditorState } from "@codemirror/state";
export { EditorView, keymap } from "@codemirror/view";

export const setup = [
  lineNumbers(), lintGutter(), highlightSpecialChars(), history(), indentOnInput(), bracketMatching(),
  pythonLanguage, syntaxHighlighting(classHighlighter), keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
];
