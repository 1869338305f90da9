"use strict";
// The student's files in CodeMirror, one at a time. Every change is put in the browser's storage at once.
const MOST_EARLIER = 20;
const same = (first, second) => JSON.stringify(first) === JSON.stringify(second);

class Editor {
  files; earlier = []; shown; isKept = true;
  #view; #key; #extensions; #onChange;
  #states = new Map();

  constructor(parent, key, files, onChange) {
    const { EditorView, keymap, indentUnit, indentWithTab, setup } = CodeMirror;
    this.#key = key;
    this.#onChange = onChange;
    this.#extensions = [
      setup, indentUnit.of("    "), keymap.of([indentWithTab]),
      EditorView.contentAttributes.of({ "aria-label": "Your code", "aria-describedby": "keys" }),
      EditorView.updateListener.of((update) => update.docChanged && this.#typed(update.state.doc.toString())),
    ];
    this.#view = new EditorView({ parent });
    this.#take(this.#stored() ?? { files });
    // Or else the next key pressed in an older tab would write over what was typed in a newer one.
    addEventListener("storage", (event) => {
      if (event.key === key && this.#stored()) this.#take(this.#stored()), onChange();
    });
    addEventListener("beforeunload", (event) => this.isKept || event.preventDefault());
  }

  show(name) {
    if (this.shown) this.#states.set(this.shown, this.#view.state);
    this.shown = name;
    this.#view.setState(this.#states.get(name) ?? CodeMirror.EditorState.create({ doc: this.files[name], extensions: this.#extensions }));
  }

  // What was there can be brought back, unless it is `worthless`.
  replace(files, worthless) {
    const others = [this.files, ...this.earlier].filter((each) => ![files, worthless].some((other) => same(each, other)));
    this.#take({ files, earlier: others.slice(0, MOST_EARLIER) });
    this.#keep();
  }

  // Each press goes one further back, and at last round to where it began.
  bringBack() {
    this.#take({ files: this.earlier[0], earlier: [...this.earlier.slice(1), this.files] });
    this.#keep();
  }

  mark(marks) {
    const known = marks.filter((mark) => Object.hasOwn(this.files, mark.file)), first = known[0]?.file ?? this.shown;
    for (const name of [...Object.keys(this.files).filter((each) => each !== first), first]) {
      if (name !== this.shown) this.show(name);
      const { state } = this.#view;
      const diagnostics = known.filter((mark) => mark.file === name).map(({ line, severity, message }) => {
        const { from, to, text } = state.doc.line(Math.min(line, state.doc.lines));
        return { from: from + Math.max(0, text.search(/\S/)), to, severity, message };
      });
      this.#view.dispatch(CodeMirror.setDiagnostics(state, diagnostics));
      if (diagnostics.length) this.#view.dispatch({ effects: CodeMirror.EditorView.scrollIntoView(diagnostics[0].from, { yMargin: 60 }) });
    }
  }

  #take({ files, earlier = [] }) {
    const shown = Object.hasOwn(files, this.shown) ? this.shown : Object.keys(files)[0];
    Object.assign(this, { files: { ...files }, earlier, shown: null });
    this.#states.clear();
    this.show(shown);
  }

  #typed(text) {
    this.files = { ...this.files, [this.shown]: text };
    this.#keep();
  }

  #stored() {
    try {
      const stored = JSON.parse(localStorage.getItem(this.#key)), texts = Object.values(stored.files);
      return texts.length && texts.every((text) => typeof text === "string") ? stored : null;
    } catch {
      return null;
    }
  }

  #keep() {
    try {
      localStorage.setItem(this.#key, JSON.stringify({ files: this.files, earlier: this.earlier }));
      this.isKept = true;
    } catch {
      this.isKept = false;
    }
    this.#onChange();
  }
}
