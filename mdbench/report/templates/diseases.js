
// The table of diseases, and its search. diseases.py packs the figures.
const FIRST_DISEASES = 25;
const [UNITS, ABSENT] = [10000, 65535];

const button = (text) => Object.assign(element("button", "", text), { type: "button" });

function unpacked(packed) {
  return new Uint16Array(Uint8Array.from(atob(packed), (character) => character.charCodeAt(0)).buffer);
}

// A cell for each of one disease's figures, with the highest in bold.
function figureCells(figures) {
  const best = Math.max(...figures.filter((units) => units !== ABSENT));
  return [...figures].map((units) => {
    const text = units === ABSENT ? "" : (units / UNITS).toFixed(4);
    return element("td", "n", units === best ? element("b", "", text) : text);
  });
}

function fill(table, headings, rows) {
  const heading = (text, index) => Object.assign(element("th", index ? "n" : "", button(text)), { scope: "col" });
  const body = element("tbody", "", ...rows.map((cells) => element("tr", "", ...cells)));
  table.replaceChildren(element("thead", "", element("tr", "", ...headings.map(heading))), body);
}

for (const section of document.querySelectorAll("[data-diseases]")) {
  const { names, aliases, noun, tables, counted } = JSON.parse(section.dataset.diseases);
  const part = (selector) => section.querySelector(selector);
  const searched = names.map((name, index) => `${name} ${aliases[index]}`);
  for (const table of tables) Object.assign(table, { auc: unpacked(table.auc), ap: unpacked(table.ap) });
  const figuresAt = (table, metric, place) =>
    table[metric].subarray(place * table.models.length, (place + 1) * table.models.length);

  // One disease, with the methods one under the other.
  const showOne = (table, place) => {
    part(".one").hidden = place === undefined;
    if (place === undefined) return;
    const [auc, ap] = ["auc", "ap"].map((metric) => figureCells(figuresAt(table, metric, place)));
    const rows = table.models.map((model, index) => [element("td", "", model), auc[index], ap[index]]);
    part(".one h4").textContent = `${names[table.diseases[place]]}: ${table.pairs[place]} ${counted}`;
    fill(part(".one table"), ["model", "AUC", "AP"], rows);
  };

  const show = (most) => {
    const [table, metric] = [tables[part("[name=comparison]").selectedIndex], part("[name=metric]").value];
    const typed = part("input").value;
    const matches = matcher(typed);
    const found = [...table.diseases.keys()].filter((place) => matches(searched[table.diseases[place]]));
    const shown = found.slice(0, most);
    const row = (place) => [
      element("td", "", button(names[table.diseases[place]])),
      element("td", "n", String(table.pairs[place])),
      ...figureCells(figuresAt(table, metric, place)),
    ];
    fill(part(".found"), [noun, counted, ...table.models], shown.map(row));
    showOne(table, found.length === 1 ? found[0] : found.find((place) => names[table.diseases[place]] === typed));
    Object.assign(part("[name=all]"), { hidden: shown.length === found.length, textContent: `Show all ${found.length}` });
    const elsewhere = searched.some(matches) ? " Another comparison has a match." : "";
    part("[role=status]").textContent = found.length
      ? `${metric.toUpperCase()} in ${table.title}: ${shown.length} of the ${table.diseases.length} that have a held-out pair.`
      : `No such ${noun} has a held-out pair in ${table.title}.${elsewhere}`;
  };

  section.addEventListener("input", () => show(FIRST_DISEASES));
  part("[name=all]").addEventListener("click", () => show(Infinity));
  part(".found").addEventListener("click", ({ target }) => {
    if (!target.matches("td button")) return;
    part("input").value = target.textContent;
    show(FIRST_DISEASES);
  });
  show(FIRST_DISEASES);
}
