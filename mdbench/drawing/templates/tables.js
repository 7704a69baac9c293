// Sorts a table by the heading that was clicked. Cells with no value stay at the bottom.
document.addEventListener("click", (event) => {
  const heading = event.target.closest("thead th");
  if (!heading) return;
  const numeric = heading.classList.contains("n");
  const was = heading.getAttribute("aria-sort");
  const descending = was ? was === "ascending" : numeric;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");

  const collator = new Intl.Collator("en", { numeric: true });
  const compare = numeric ? (a, b) => a - b : collator.compare;
  const body = heading.closest("table").tBodies[0];
  const rows = [...body.rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    const text = cell.dataset.sort ?? cell.innerText.trim();
    const key = numeric ? parseFloat(text) : text;
    return { row, key, blank: numeric ? Number.isNaN(key) : key === "" };
  });
  rows.sort((a, b) => a.blank - b.blank || (descending ? -1 : 1) * compare(a.key, b.key));
  body.append(...rows.map(({ row }) => row));
});

// A table that fits needs no box of its own to scroll in.
const fitting = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const box = target.closest(".scroll");
    const fits = box.firstElementChild.offsetWidth <= box.offsetWidth;
    requestAnimationFrame(() => box.classList.toggle("fits", fits));
  }
});
for (const table of document.querySelectorAll(".scroll > table")) {
  fitting.observe(table);
  fitting.observe(table.parentNode);
}

// Paper cannot scroll, so a wide table shrinks to the width of A4.
const PAPER_PIXELS = 670;
addEventListener("beforeprint", () => {
  for (const table of document.querySelectorAll("table:not(details:not([open]) *)")) {
    table.style.width = "min-content";
    table.style.setProperty("--print-zoom", Math.min(0.85, PAPER_PIXELS / table.offsetWidth));
    table.style.width = "";
  }
});
