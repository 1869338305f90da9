"use strict";
// Plays back the operations that the judge saw. It knows no rules: which step is at fault comes with the data.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const LIFTED = 8, PHASE_ROWS = 3;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
let replay, steps, phases, at = 0, timer = null;

function add(parent, tag, attributes = {}, text = "") {
  const node = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

function chain(step) {
  const calls = [];
  for (let call = step.call, line = step.line; call >= 0; ) {
    const [caller, callerLine, file, text] = replay.calls[call];
    calls.unshift({ call, file, line, text });
    [call, line] = [caller, callerLine];
  }
  return calls;
}

function positionAfter(count) {
  const stacks = replay.start.map((stack) => [...stack]), liftedFrom = new Map();
  for (const step of steps.slice(0, count)) {
    if (!step.push) liftedFrom.set(stacks[step.stack].pop(), step.stack);
    else if (step.item) stacks[step.stack].push(step.item);
  }
  for (const item of [undefined, ...stacks.flat()]) liftedFrom.delete(item);
  return { stacks, liftedFrom };
}

function drawTowers(animate) {
  const { stacks, liftedFrom } = positionAfter(at), step = steps[at - 1], svg = byId("towers");
  const fullWidth = Math.max(svg.clientWidth, 280);
  const slots = Math.max(replay.n, ...stacks.map((stack) => stack.length), 3) + 0.5;
  const thick = Math.min(26, 240 / slots), floor = 2 * LIFTED + thick * (slots + 1), column = fullWidth / stacks.length;
  const place = (stack, level) => [column * (stack + 0.5), level < 0 ? LIFTED : floor - thick * (level + 1)];
  const moveTo = ([x, y]) => `translate(${x}px, ${y}px)`;
  const disk = (item, where) => {
    const width = column * (0.22 + (0.72 * item) / Math.max(replay.n, 2)), group = add(svg, "g", { class: "disk" });
    add(group, "rect", { x: -width / 2, width, height: thick, rx: thick / 3, fill: `hsl(${(item * 47 + 160) % 360} 70% 72%)` });
    if (thick >= 12) add(group, "text", { y: thick / 2 }, item).style.fontSize = `${Math.min(16, thick - 1)}px`;
    group.style.transform = moveTo(where);
    return group;
  };
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${fullWidth} ${floor + 34}`);
  svg.setAttribute("aria-label", stacks.map((stack, i) => `${data.stacks[i]}: ${stack.join(" ") || "empty"}`).join("; "));
  const tops = stacks.map((stack, i) => {
    const [x] = place(i, 0);
    add(svg, "rect", { class: "peg", x: x - 3, y: floor - thick * slots, width: 6, height: thick * slots });
    add(svg, "rect", { class: "peg", x: x - column * 0.48, y: floor, width: column * 0.96, height: 6 });
    add(svg, "text", { x, y: floor + 20 }, data.stacks[i]);
    return stack.map((item, level) => disk(item, place(i, level))).pop();
  });
  const lifted = new Map([...liftedFrom].map(([item, stack]) => [item, disk(item, place(stack, -1))]));
  const moved = step?.item && (step.push ? tops[step.stack] : lifted.get(step.item));
  if (!moved) return;
  svg.append(moved);
  moved.classList.toggle("marked", at - 1 === replay.mark);
  if (!animate || stillness.matches) return;
  const height = stacks[step.stack].length, above = place(step.stack, -1);
  const path = step.push
    ? [place(positionAfter(at - 1).liftedFrom.get(step.item) ?? step.stack, -1), above, place(step.stack, height - 1)]
    : [place(step.stack, height), above];
  moved.animate(path.map((point) => ({ transform: moveTo(point) })), { duration: 0.8 * delay(), easing: "ease-in-out" });
}

function describe() {
  const step = steps[at - 1], now = byId("now");
  let text = `Before the first step. There ${steps.length === 1 ? "is 1 step" : `are ${steps.length} steps`}, each a push or a pop.`;
  if (step) {
    const what = step.push ? `push ${step.item || "something else"} onto` : `pop ${step.item || "nothing"} from`;
    text = `Step ${at} of ${steps.length}: ${what} ${data.stacks[step.stack]}. Moves so far: ${step.moves}.`;
  }
  now.textContent = text;
  if (replay.mark === null ? at === steps.length && !replay.cut : at - 1 === replay.mark) {
    now.append(" ");
    add(now, "strong", { class: replay.message ? "failed" : "passed" }, replay.message || "Solved.");
  }
  byId("scrub").setAttribute("aria-valuetext", text);
}

function showCalls() {
  const stopped = at === steps.length && replay.stop.length;
  const calls = stopped ? replay.stop : at ? chain(steps[at - 1]) : [], list = byId("calls");
  for (const line of document.querySelectorAll(".source .waiting, .source [aria-current]")) {
    line.className = "";
    line.removeAttribute("aria-current");
  }
  list.replaceChildren();
  calls.forEach((call, depth) => {
    if (depth < 6 || depth >= calls.length - 18) {
      const row = add(list, "li");
      row.style.paddingLeft = `${Math.min(depth, 12) * 0.7}em`;
      add(row, "code", {}, call.text);
      add(row, "span", { class: "faint" }, ` line ${call.line}${call.folded ? ", then more calls" : ""}`);
    } else if (depth === 6) add(list, "li", { class: "faint" }, `${calls.length - 24} more calls`);
    const pane = [...document.querySelectorAll(".source")].find((each) => each.dataset.file === call.file);
    const line = pane?.firstElementChild.children[call.line - 1];
    if (!line) return;
    if (depth < calls.length - 1) return void (line.className = "waiting");
    line.setAttribute("aria-current", "true");
    const offset = line.offsetTop - pane.scrollTop;
    if (offset < 0 || offset > pane.clientHeight - line.offsetHeight) pane.scrollTop = line.offsetTop - pane.clientHeight / 2;
  });
  for (const phase of phases) phase.node.classList.toggle("active", phase.first < at && at <= phase.last + 1);
}

// Under the slider, each call spans the steps that it takes. A lone move between two calls is shown by its item.
function drawPhases() {
  const spans = new Map(), box = byId("phases"), percent = (count) => `${(100 * count) / steps.length}%`;
  const chains = steps.map(chain);
  // Calls that span everything only wrap the one that does the work.
  let wrappers = 0;
  while (chains.length && chains.every((calls) => calls[wrappers + 1] && calls[wrappers + 1].call === chains[0][wrappers + 1].call)) wrappers++;
  chains.forEach((calls, index) => calls.slice(wrappers, wrappers + PHASE_ROWS).forEach(({ call, text }, row) => {
    if (!spans.has(call)) spans.set(call, { text, row, first: index, own: [] });
    spans.get(call).last = index;
    if (row === calls.length - wrappers - 1 && steps[index].push) spans.get(call).own.push(index);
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
      bar(phase.row + 1, { class: "crossing" }, steps[phase.own[0]].item, { left: percent(phase.own[0]) });
    }
  }
  box.style.height = `${rows * 1.45}rem`;
}

function go(count, animate = false) {
  at = Math.max(0, Math.min(count, steps.length));
  byId("scrub").value = at;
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
  go(at + 1, true);
  if (at === steps.length || at - 1 === replay.mark) setPlaying(false);
  else timer = setTimeout(advance, delay());
}

function seek(count, animate) {
  setPlaying(false);
  go(count, animate);
}

function choose(index) {
  replay = data.replays[index];
  steps = replay.steps.map(([push, stack, item, moves, call, line]) => ({ push, stack, item, moves, call, line }));
  byId("scrub").max = steps.length;
  byId("jump").hidden = !replay.message;
  byId("jump").textContent = `Jump to the ${replay.mark === null ? "end" : replay.result === "not-optimal" ? "first wasted move" : "first bad move"}`;
  byId("cut").textContent = replay.cut ? `This trace is cut: ${steps.length} of its ${replay.total} steps are shown. --trace writes them all.` : "";
  drawPhases();
  seek(0);
}

function togglePlaying() {
  if (timer === null && at === steps.length) go(0);
  setPlaying(timer === null);
}

if (data.replays.length) {
  data.replays.forEach((each, index) => add(byId("case"), "option", { value: index }, `${each.name}: ${each.result}`));
  byId("case").value = data.opening;
  byId("case").onchange = (event) => choose(event.target.value);
  byId("scrub").oninput = (event) => seek(Number(event.target.value));
  byId("play").onclick = togglePlaying;
  byId("back").onclick = () => seek(at - 1);
  byId("forward").onclick = () => seek(at + 1, true);
  byId("jump").onclick = () => seek(replay.mark === null ? steps.length : replay.mark + 1, true);
  document.onkeydown = (event) => {
    if (event.target.matches("select, input, .source") || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "ArrowLeft") seek(at - 1);
    if (event.key === "ArrowRight") seek(at + 1, true);
  };
  onresize = () => drawTowers(false);
  choose(data.opening);
}
