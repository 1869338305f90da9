"use strict";
// Only a few hundred rows are in the table at once, so that a class of thousands stays quick.
const AT_ONCE = 300, SCORE = 1, MISTAKE = 3;
const byId = (id) => document.getElementById(id);
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const body = document.querySelector("#students tbody"), headings = [...document.querySelectorAll("#students thead th")];
const rows = [...body.rows].map((node) => {
  const cells = [...node.children].map((cell) => cell.textContent);
  return { node, cells, text: folded(cells.join(" ")) };
});

function show(most = AT_ONCE) {
  const words = folded(byId("search").value).split(/\s+/), mistake = byId("mistake").value;
  const found = rows.filter((row) => (!mistake || row.cells[MISTAKE] === mistake) && words.every((word) => row.text.includes(word)));
  const shown = found.slice(0, most).map((row) => row.node);
  body.replaceChildren();
  for (const node of shown) body.appendChild(node).hidden = false;
  byId("count").textContent = `Showing ${shown.length} of ${found.length}`;
  byId("more").hidden = shown.length === found.length;
  byId("more").onclick = () => show(2 * most);
}

headings.forEach((heading, column) => {
  heading.firstElementChild.onclick = () => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const compare = column === SCORE ? (a, b) => (a || -1) - (b || -1) : new Intl.Collator(undefined, { numeric: true }).compare;
    rows.sort((a, b) => sign * compare(a.cells[column], b.cells[column]));
    show();
  };
});
for (const link of document.querySelectorAll("[data-mistake]")) {
  link.onclick = () => {
    byId("mistake").value = link.dataset.mistake;
    byId("search").value = "";
    show();
  };
}
byId("search").oninput = byId("mistake").onchange = () => show();
show();
