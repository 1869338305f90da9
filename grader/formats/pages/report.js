"use strict";
// Plays back the operations that the judge saw. It knows no rules: which step is at fault comes with the data.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const LIFTED = 8, PHASE_ROWS = 3, MOST_NUMBERED = 42, FRAME_MS = 16;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const panes = [...document.querySelectorAll(".source")];
const number = (count) => count.toLocaleString("en");
// `at` counts the operations done since the case began, even in a replay that begins later.
let replay, end, phases, position, at = 0, timer = null;

function add(parent, tag, attributes = {}, text = "") {
  const node = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

function chain(step) {
  const calls = [];
  for (let [call, line] = step; call >= 0; ) {
    const [caller, callerLine, file, text] = replay.calls[call];
    calls.unshift({ call, file, line, text });
    [call, line] = [caller, callerLine];
  }
  return calls;
}

function operation(index) {
  const from = (index - replay.first) * replay.width;
  let code = 0;
  for (const digit of replay.operations.slice(from, from + replay.width)) code = code * data.digits.length + data.digits.indexOf(digit);
  return { stack: code % data.stacks.length, item: Math.floor(code / data.stacks.length) - 1, push: code >= data.stacks.length };
}

// `lifted` has the stack that each item in hand came from, and `last` is the operation just done.
function moveOn() {
  if (!position || position.at > at) {
    position = { at: replay.first, stacks: replay.start.map((stack) => [...stack]), lifted: new Map() };
    const present = new Set(replay.start.flat());
    for (let item = 1; item <= replay.n; item++) if (!present.has(item)) position.lifted.set(item, 0);
  }
  const { stacks, lifted } = position;
  for (; position.at < at; position.at++) {
    const last = (position.last = operation(position.at));
    if (!last.push) {
      last.item = stacks[last.stack].pop();
      if (last.item && !stacks.some((stack) => stack.includes(last.item))) lifted.set(last.item, last.stack);
    } else if (last.item) {
      last.from = lifted.get(last.item);
      lifted.delete(last.item);
      stacks[last.stack].push(last.item);
    }
  }
}

function drawTowers(animate) {
  const { stacks, lifted, last } = position, svg = byId("towers");
  const above = stacks.map((_, i) => [...lifted.keys()].filter((item) => lifted.get(item) === i));
  const fullWidth = Math.max(svg.clientWidth, 280), column = fullWidth / stacks.length;
  const slots = Math.max(replay.n, ...stacks.map((stack, i) => stack.length + above[i].length), 3) + 0.5;
  const numbered = slots < MOST_NUMBERED, room = fullWidth < 400 ? 150 : 260;
  const thick = numbered ? Math.max(11, Math.min(26, room / slots)) : room / slots;
  const floor = 2 * LIFTED + thick * (slots + 1);
  // Levels count up from the floor, and negative ones down from the top.
  const place = (stack, level) => [column * (stack + 0.5), level < 0 ? LIFTED - thick * (level + 1) : floor - thick * (level + 1)];
  const moveTo = ([x, y]) => `translate(${x}px, ${y}px)`;
  const disk = (item, where, kind = "") => {
    const width = column * (0.22 + (0.72 * item) / Math.max(replay.n, 2)), group = add(svg, "g", { class: `disk ${kind}` });
    add(group, "rect", { x: -width / 2, width, height: thick, rx: thick / 3, "stroke-width": +numbered, fill: `hsl(${(item * 47 + 160) % 360} 70% 72%)` });
    if (numbered) add(group, "text", { y: thick / 2 }, item).style.fontSize = `${Math.min(16, thick - 1)}px`;
    group.style.transform = moveTo(where);
    return group;
  };
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${fullWidth} ${floor + 30}`);
  const said = stacks.map((stack, i) => `${data.stacks[i]}: ${stack.join(" ") || "empty"}`);
  svg.setAttribute("aria-label", said.concat(lifted.size ? `lifted: ${[...lifted.keys()].join(" ")}` : []).join("; "));
  let moved;
  stacks.forEach((stack, i) => {
    const [x] = place(i, 0), height = thick * (slots - Math.max(0, above[i].length - 1));
    add(svg, "rect", { class: "peg", x: x - 3, y: floor - height, width: 6, height });
    add(svg, "rect", { class: "peg", x: x - column * 0.48, y: floor, width: column * 0.96, height: 6 });
    add(svg, "text", { x, y: floor + 19 }, data.stacks[i] + (numbered || !stack.length ? "" : `, top ${stack.at(-1)}`));
    const top = stack.map((item, level) => disk(item, place(i, level))).pop();
    const held = above[i].map((item, level) => disk(item, place(i, -1 - level), "lifted"));
    if (last?.item && last.stack === i) moved = last.push ? top : held[above[i].indexOf(last.item)];
  });
  if (!moved) return;
  svg.append(moved);
  moved.classList.toggle("marked", at - 1 === replay.mark);
  if (!animate || stillness.matches) return;
  const height = stacks[last.stack].length, over = (stack) => place(stack, -1 - above[stack].length);
  const path = last.push
    ? [over(last.from ?? last.stack), over(last.stack), place(last.stack, height - 1)]
    : [place(last.stack, height), place(last.stack, -above[last.stack].length)];
  moved.animate(path.map((point) => ({ transform: moveTo(point) })), { duration: 0.8 * delay(), easing: "ease-in-out" });
}

function describe() {
  const { last } = position, now = byId("now"), total = number(replay.total);
  const moves = `Moves so far: ${number(replay.moves ? replay.moves[at - replay.first] : at >> 1)}.`;
  let text = `Before the first step. There ${replay.total === 1 ? "is 1 step" : `are ${total} steps`}, each a push or a pop.`;
  if (last) {
    const what = last.push ? `push ${last.item || "something else"} onto` : `pop ${last.item || "nothing"} from`;
    text = `Step ${number(at)} of ${total}: ${what} ${data.stacks[last.stack]}. ${moves}`;
  } else if (at) text = `After step ${number(at)} of ${total}, where this replay begins. ${moves}`;
  else if (!replay.total) text = "There was no push or pop.";
  now.textContent = text;
  if (at === replay.moment) {
    now.append(" ");
    add(now, "strong", { class: replay.message ? "failed" : "passed" }, replay.message || "Solved.");
    if (replay.mark !== null && replay.mark + 1 < at) now.append(` The line and calls are those of step ${number(replay.mark + 1)}.`);
  }
  byId("scrub").setAttribute("aria-valuetext", text);
}

// Scrolls the pane alone: scrollIntoView would move the page too, and any page that frames it.
function reveal(line) {
  const pane = line.closest(".source"), offset = line.offsetTop - pane.scrollTop;
  for (const each of panes) each.parentNode.classList.toggle("current", each === pane);
  if (offset < 0 || offset > pane.clientHeight - line.offsetHeight) pane.scrollTop = line.offsetTop - (pane.clientHeight - line.offsetHeight) / 2;
}

function showCalls() {
  const list = byId("calls"), { steps, placed } = replay;
  const step = at === replay.moment && replay.mark !== null ? steps[replay.mark - placed] : steps[at - 1 - placed];
  const calls = at === replay.moment && replay.frames.length ? replay.frames : step ? chain(step) : [];
  for (const line of document.querySelectorAll(".source .waiting, .source [aria-current]")) {
    line.className = "";
    line.removeAttribute("aria-current");
  }
  list.replaceChildren();
  if (!calls.length && !step && at > replay.first) {
    const part = steps.length ? `only steps ${number(placed + 1)} to ${number(placed + steps.length)}` : "no step";
    add(list, "li", { class: "faint" }, `This page has the lines and calls for ${part} of this case.`);
  }
  calls.forEach((call, depth) => {
    if (depth < 6 || depth >= calls.length - 18) {
      const row = add(list, "li");
      row.style.paddingLeft = `${Math.min(depth, 12) * 0.7}em`;
      add(row, "code", {}, call.text);
      add(row, "span", { class: "faint" }, ` ${data.files > 1 ? `${call.file}, ` : ""}line ${call.line}${call.folded ? ", then more calls" : ""}`);
    } else if (depth === 6) add(list, "li", { class: "faint" }, `${calls.length - 24} more calls`);
    const lines = panes.find((each) => each.dataset.file === call.file)?.firstElementChild;
    const line = lines?.children[call.line - lines.start];
    if (!line) return;
    if (depth < calls.length - 1) return void (line.className = "waiting");
    line.setAttribute("aria-current", "true");
    reveal(line);
  });
  for (const phase of phases) phase.node.classList.toggle("active", phase.first < at && at <= phase.last + 1);
}

// Under the slider, each call spans the steps that it takes. A lone move between two calls is shown by its item.
function drawPhases() {
  // With only a part of the calls, their widths would be false.
  const steps = replay.steps.length === replay.total ? replay.steps : [];
  const spans = new Map(), box = byId("phases"), percent = (count) => `${(100 * count) / steps.length}%`;
  const chains = steps.map(chain);
  // Calls that span everything only wrap the one that does the work.
  let wrappers = 0;
  while (chains.length && chains.every((calls) => calls[wrappers + 1] && calls[wrappers + 1].call === chains[0][wrappers + 1].call)) wrappers++;
  chains.forEach((calls, index) => calls.slice(wrappers, wrappers + PHASE_ROWS).forEach(({ call, text }, row) => {
    if (!spans.has(call)) spans.set(call, { text, row, first: index, own: [] });
    spans.get(call).last = index;
    if (row === calls.length - wrappers - 1 && operation(index).push) spans.get(call).own.push(index);
  }));
  box.replaceChildren();
  phases = [...spans.values()].filter((span) => (span.last + 1 - span.first) / steps.length > 0.02);
  let rows = 0;
  const bar = (row, attributes, text, style) => {
    rows = Math.max(rows, row + 1);
    const node = add(box, "div", attributes, text);
    Object.assign(node.style, { top: `${row * 1.45}rem`, ...style });
    return node;
  };
  for (const phase of phases) {
    const width = `calc(${percent(phase.last + 1 - phase.first)} - ${phase.row * 0.8}rem)`;
    phase.node = bar(phase.row, { title: phase.text }, phase.text, { left: `calc(${percent(phase.first)} + ${phase.row * 0.4}rem)`, width });
    if (phase.own.length === 1 && phase.row + 1 < PHASE_ROWS && phase.last - phase.first > 1) {
      bar(phase.row + 1, { class: "crossing" }, operation(phase.own[0]).item, { left: percent(phase.own[0]) });
    }
  }
  box.style.height = `${rows * 1.45}rem`;
}

function go(count, animate = false) {
  at = Math.max(replay.first, Math.min(count, end));
  byId("scrub").value = at;
  moveOn();
  drawTowers(animate);
  describe();
  showCalls();
}

const delay = () => 600 / byId("speed").value;

function setPlaying(playing) {
  clearTimeout(timer);
  timer = playing ? setTimeout(advance, 0) : null;
  byId("play").textContent = playing ? "Pause" : "Play";
  byId("now").setAttribute("aria-live", playing ? "off" : "polite");
}

function advance() {
  const halt = at < replay.moment ? replay.moment : end;
  go(Math.min(at + Math.ceil(FRAME_MS / delay()), halt), delay() > FRAME_MS);
  if (at >= Math.min(halt, end)) setPlaying(false);
  else timer = setTimeout(advance, Math.max(delay(), FRAME_MS));
}

function seek(count, animate) {
  setPlaying(false);
  go(count, animate);
}

function choose(index) {
  replay = { ...data.blank, ...data.replays[index] };
  end = replay.first + replay.operations.length / replay.width;
  position = null;
  Object.assign(byId("scrub"), { min: replay.first, max: end });
  byId("jump").hidden = !replay.jump;
  byId("jump").textContent = `Jump to ${replay.jump}`;
  byId("cut").textContent = end - replay.first < replay.total
    ? `This replay is cut: it has steps ${number(replay.first + 1)} to ${number(end)} of ${number(replay.total)}. --trace writes them all.` : "";
  drawPhases();
  seek(0);
}

function togglePlaying() {
  if (timer === null && at === end) go(0);
  setPlaying(timer === null);
}

const lit = document.querySelector(".source [aria-current]") ?? document.querySelector(".source [data-cause]");
if (lit) reveal(lit);
if (data.replays.length) {
  byId("case").value = data.opening;
  byId("case").onchange = (event) => choose(event.target.value);
  byId("scrub").oninput = (event) => seek(Number(event.target.value));
  byId("play").onclick = togglePlaying;
  byId("back").onclick = () => seek(at - 1);
  byId("forward").onclick = () => seek(at + 1, true);
  byId("jump").onclick = () => seek(replay.moment, true);
  document.onkeydown = (event) => {
    if (event.target.matches("select, input, .source") || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "ArrowLeft") seek(at - 1);
    if (event.key === "ArrowRight") seek(at + 1, true);
  };
  choose(data.opening);
}
// A page that shows this one in a frame cannot measure it.
if (parent !== window) new ResizeObserver(() => parent.postMessage({ height: document.body.getBoundingClientRect().height }, "*")).observe(document.body);
// A frame may be given its size only after it has loaded.
onresize = () => {
  if (replay) drawTowers(false);
  const line = document.querySelector(".source [aria-current]");
  if (line) reveal(line);
};
