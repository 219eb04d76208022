"use strict";
const table = document.getElementById("loops");
if (table) {
  const loops = [...table.tBodies];
  const filter = document.getElementById("filter");
  const hinted = document.getElementById("hinted");
  const openAll = document.getElementById("open-all");
  const collator = new Intl.Collator("en", { numeric: true });

  const setOpen = (loop, open) => {
    loop.classList.toggle("open", open);
    loop.querySelector("button").setAttribute("aria-expanded", open);
  };
  for (const loop of loops) {
    loop.rows[0].addEventListener("click", () => setOpen(loop, !loop.classList.contains("open")));
  }
  const setAllOpen = (open) => {
    loops.forEach((loop) => setOpen(loop, open));
    openAll.textContent = open ? "Close all" : "Open all";
  };
  openAll.addEventListener("click", () => setAllOpen(openAll.textContent === "Open all"));
  setAllOpen(loops.length <= 3);

  const headers = [...table.tHead.rows[0].cells];
  headers.forEach((header, column) => header.addEventListener("click", () => {
    // Figures start with the largest, names with the first.
    const numeric = header.classList.contains("number");
    const before = header.getAttribute("aria-sort");
    const descending = before ? before === "ascending" : numeric;
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");
    const keyed = loops.map((loop) => {
      const cell = loop.rows[0].cells[column];
      return { loop, key: numeric ? Number(cell.dataset.sort) : cell.textContent };
    });
    keyed.sort((a, b) => (descending ? -1 : 1) * (numeric ? a.key - b.key : collator.compare(a.key, b.key)));
    keyed.forEach(({ loop }) => table.append(loop));
  }));

  const applyFilter = () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const loop of loops) {
      const text = loop.rows[0].textContent.toLowerCase();
      loop.hidden = !words.every((word) => text.includes(word)) || (hinted.checked && !loop.querySelector(".hint"));
    }
    const shown = loops.filter((loop) => !loop.hidden).length;
    document.getElementById("shown").textContent = shown < loops.length ? `${shown} of ${loops.length} shown` : "";
  };
  filter.addEventListener("input", applyFilter);
  hinted.addEventListener("change", applyFilter);
}
