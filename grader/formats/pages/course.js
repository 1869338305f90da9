"use strict";
// Only a few hundred rows are in the table at once, so that a class of thousands stays quick.
const AT_ONCE = 300, NAME = 0, SCORE = 1, STATUS = 2, MISTAKE = 3, FILTERS = ["search", "status", "mistake"];
const byId = (id) => document.getElementById(id);
const { plain } = JSON.parse(byId("data").textContent);
const folded = (text) => text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f\u2019']/g, "")
  .replace(/\u03c2/g, "\u03c3").replace(/[^ -~]/g, (letter) => plain[letter] ?? letter);
const body = document.querySelector("#students tbody"), headings = [...document.querySelectorAll("#students thead th")];
// The rows come in the order of grades.csv, which is the order by name.
const rows = [...body.rows].map((node, rank) => {
  const cells = [...node.children].map((cell) => cell.textContent), link = node.querySelector("a");
  const statuses = cells[STATUS].split(", ").concat(link.nextSibling ? "late" : []);
  return { node, rank, cells, link, statuses, page: link.getAttribute("href"), name: folded(link.textContent) };
});
const viewer = byId("viewer"), collator = new Intl.Collator(undefined, { numeric: true });
// All that the reader has chosen is kept in the address, so that Back and a reload bring it back.
let view, found, viewed;

function change(changes, how = "replaceState") {
  for (const [key, value] of Object.entries(changes)) value ? view.set(key, value) : view.delete(key);
  show();
  history[how](null, "", `#${view}`);
}

function restore() {
  view = new URLSearchParams(location.hash.slice(1));
  for (const filter of FILTERS) byId(filter).value = view.get(filter) ?? "";
  show();
}

function show() {
  const [search, status, mistake] = FILTERS.map((filter) => byId(filter).value), words = folded(search).split(/[\s,]+/);
  const column = headings[view.get("sort")] ? Number(view.get("sort")) : NAME, sign = view.has("down") ? -1 : 1;
  const compare = (a, b) => column === NAME ? a.rank - b.rank
    : column === SCORE ? (a.cells[SCORE] || -1) - (b.cells[SCORE] || -1) : collator.compare(a.cells[column], b.cells[column]);
  found = rows
    .filter((row) => (!status || row.statuses.includes(status)) && (!mistake || row.cells[MISTAKE] === mistake))
    .filter((row) => words.every((word) => row.name.includes(word)))
    .sort((a, b) => sign * compare(a, b));
  for (const heading of headings) heading.removeAttribute("aria-sort");
  headings[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const shown = found.slice(0, Math.max(Number(view.get("rows")) || AT_ONCE, found.indexOf(viewed) + 1));
  body.replaceChildren();
  for (const row of shown) body.appendChild(row.node).hidden = false;
  byId("count").textContent = `Showing ${shown.length} of ${found.length}`;
  byId("more").hidden = shown.length === found.length;
  byId("more").onclick = () => change({ rows: 2 * shown.length });
  showStudent(found.find((row) => row.page === view.get("student")));
}

function showStudent(row) {
  if (row === viewed) return;
  const before = viewed;
  viewed = row;
  if (!row) {
    viewer.close();
    return before.link.focus();
  }
  const place = found.indexOf(row), name = row.link.textContent;
  // A new frame each time, since one that navigates adds to the history that Back walks.
  viewer.lastElementChild.replaceWith(Object.assign(document.createElement("iframe"), { src: row.page, title: name }));
  Object.assign(byId("viewed"), { href: row.page, textContent: name });
  byId("rank").textContent = `${place + 1} of ${found.length}`;
  for (const [id, other] of [["previous", found[place - 1]], ["next", found[place + 1]]]) {
    byId(id).setAttribute("aria-disabled", !other);
    byId(id).onclick = () => other && change({ student: other.page });
  }
  if (!viewer.open) viewer.showModal();
}

headings.forEach((heading, column) => {
  heading.firstElementChild.onclick = () => change({ sort: column, down: +(heading.getAttribute("aria-sort") === "ascending") });
});
const filter = () => change({ ...Object.fromEntries(FILTERS.map((id) => [id, byId(id).value])), rows: 0 });
for (const id of FILTERS) byId(id).oninput = byId(id).onchange = filter;
for (const link of document.querySelectorAll("[data-mistake]")) {
  link.onclick = (event) => {
    event.preventDefault();
    for (const id of FILTERS) byId(id).value = id === "mistake" ? link.dataset.mistake : "";
    filter();
    byId("mistake").focus({ preventScroll: true });
    byId("students").scrollIntoView();
  };
}
body.onclick = (event) => {
  if (!event.target.matches("a") || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  change({ student: event.target.getAttribute("href") }, "pushState");
};
const toClass = () => change({ student: "" }, "pushState");
byId("close").onclick = toClass;
viewer.onclose = () => viewed && !viewer.open && toClass(); // By the Escape key.
onpopstate = restore;
restore();
