// Line charts whose lines can be picked and pointed at. Names only ever enter the page as text.
const MARGINS = { left: 56, top: 10, right: 16, bottom: 40 };
const MOST_IN_TIP = 8;
const FILE_STYLE = "text{font:12px sans-serif} .grid{stroke:#ddd} .pen{fill:none;stroke:currentColor} .dot{fill:currentColor}";

function shape(name, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

function element(name, className, ...children) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}

// A group in the colour of a legend's entry. Dark colours are lifted on a dark page.
function inked(entry, ...children) {
  const group = shape("g", {}, ...children);
  const { colour } = entry;
  const lifted = `color-mix(in srgb, ${colour}, white var(--lift))`;
  group.style.color = colour === "#000000" ? "var(--ink)" : lifted;
  return group;
}

function pen(entry, points) {
  const width = entry.dataset.width * 1.4;
  const dashes = entry.dashes.split(" ").map((length) => length * width);
  const path = points.map((point) => point.map((part) => part.toFixed(1))).join(" ");
  return shape("polyline", { class: "pen", points: path, "stroke-width": width, "stroke-dasharray": dashes });
}

// Picked methods get a colour each, as far as the colours go. One keeps its own if that is free.
function assignColours(entries, colours) {
  for (const entry of entries) Object.assign(entry, { colour: entry.dataset.colour, dashes: entry.dataset.dashes });
  const picked = entries.filter((entry) => isPicked(entry) && colours.includes(entry.colour));
  if (picked.length > colours.length) return;
  const clashing = picked.filter((entry, index) => picked.slice(0, index).some((other) => other.colour === entry.colour));
  const free = colours.filter((colour) => !picked.some((entry) => entry.colour === colour));
  for (const entry of clashing) entry.colour = free.shift();
  for (const entry of picked) entry.dashes = "";
}

const dot = ([cx, cy], r) => shape("circle", { class: "dot", cx, cy, r });
const sample = (entry) => shape("svg", { width: 28, height: 8 }, inked(entry, pen(entry, [[0, 4], [28, 4]])));
const isPicked = (entry) => entry.control.checked;
const leastBy = (items, measure) => items.reduce((a, b) => (measure(b) < measure(a) ? b : a));
const figureText = (value) => (Math.abs(value) < 100 ? value.toFixed(4) : String(value));

// From one round number to another, with about `count` ticks.
function roundScale(low, high, count, leastStep = 0) {
  if (low === high) [low, high] = [low - (Math.abs(low) / 10 || 1), high + (Math.abs(low) / 10 || 1)];
  const rough = Math.max((high - low) / count, leastStep);
  const step = [1, 2, 5, 10].map((m) => m * 10 ** Math.floor(Math.log10(rough))).find((s) => s >= rough);
  const [first, last] = [Math.floor(low / step + 1e-9), Math.ceil(high / step - 1e-9)];
  const ticks = Array.from({ length: last - first + 1 }, (_, index) => +((first + index) * step).toPrecision(10));
  const long = ticks.some((tick) => String(tick).length > 6 || Math.abs(tick) >= 1e5);
  const text = (tick) => (long && tick ? tick.toExponential().replace("+", "") : String(tick));
  return { low: ticks[0], high: ticks.at(-1), ticks: ticks.map((tick) => [tick, text(tick)]) };
}

function xScale(data, lines) {
  if (data.xTicks.length) return { low: data.xTicks[0][0] - 0.3, high: data.xTicks.at(-1)[0] + 0.3, ticks: data.xTicks };
  const values = lines.flatMap((line) => line.x);
  return roundScale(Math.min(0, ...values), Math.max(...values), 6, values.every(Number.isInteger) ? 1 : 0);
}

function yScale(data, lines) {
  const values = lines.flatMap((line) => line.y);
  let [low, high] = [Math.min(...values, data.fromZero ? 0 : Infinity), Math.max(...values)];
  if (high - low < data.leastRange) {
    low = Math.max(Math.min(low, 0), high - data.leastRange);
    high = low + data.leastRange;
  }
  return roundScale(low, high, 7);
}

class Chart {
  constructor(figure, entries) {
    this.figure = figure;
    this.data = JSON.parse(figure.dataset.chart);
    this.lines = this.data.lines.map((line) => ({ x: this.data.x, dots: [], ...line, entry: entries[line.entry] }));
    this.svg = shape("svg", { role: "img", "aria-label": `${this.data.yLabel} against ${this.data.xLabel}` });
    this.tip = Object.assign(element("div", "tip"), { hidden: true });
    figure.append(this.svg, this.tip);
    figure.querySelector("[download]").addEventListener("click", ({ target }) => {
      target.href = `data:image/svg+xml,${encodeURIComponent(this.file())}`;
    });
    for (const type of ["pointermove", "pointerdown"]) this.svg.addEventListener(type, (event) => this.point(event));
    // A finger leaves as soon as it is lifted, and its tip must stay until the next touch.
    this.svg.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.rest());
    document.addEventListener("pointerdown", (event) => this.svg.contains(event.target) || this.rest());
    new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width === this.room) return;
      this.room = contentRect.width;
      requestAnimationFrame(() => this.draw());
    }).observe(figure);
  }

  draw(width = this.room) {
    if (!width) return;
    const height = Math.round(Math.min(width * 0.8, 400));
    const [left, top, right, bottom] = [MARGINS.left, MARGINS.top, width - MARGINS.right, height - MARGINS.bottom];
    this.picked = this.lines.filter((line) => isPicked(line.entry));
    const across = xScale(this.data, this.lines);
    const up = yScale(this.data, this.picked.length ? this.picked : this.lines);
    const toX = (x) => left + ((x - across.low) / (across.high - across.low)) * (right - left);
    const toY = (y) => bottom - ((y - up.low) / (up.high - up.low)) * (bottom - top);
    const text = (x, y, anchor, words) => shape("text", { x, y, "text-anchor": anchor }, words);
    const rule = (x1, y1, x2, y2) => shape("line", { class: "grid", x1, y1, x2, y2 });
    for (const line of this.picked) {
      line.places = line.x.map((x, index) => [toX(x), toY(line.y[index])]);
      const marked = this.data.markers || line.places.length === 1 ? line.places : [];
      const dots = [...marked.map((place) => dot(place, 2.5)), ...line.dots.map(([x, y]) => dot([toX(x), toY(y)], 4.5))];
      line.group = inked(line.entry, pen(line.entry, line.places), ...dots);
      line.group.dataset.name = line.entry.dataset.name;
    }
    Object.assign(this, { width, top, bottom, cursor: shape("g") });
    this.svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.svg.replaceChildren(
      ...across.ticks.flatMap(([x, words]) => [rule(toX(x), top, toX(x), bottom), text(toX(x), bottom + 16, "middle", words)]),
      ...up.ticks.flatMap(([y, words]) => [rule(left, toY(y), right, toY(y)), text(left - 5, toY(y) + 4, "end", words)]),
      text((left + right) / 2, height - 5, "middle", this.data.xLabel),
      shape("g", { transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)` }, text(0, 0, "middle", this.data.yLabel)),
      // The first is drawn on top, but for the focus, which has the thickest line.
      ...this.picked.toReversed().sort((a, b) => a.entry.dataset.width - b.entry.dataset.width).map((line) => line.group),
      this.cursor,
    );
    this.rest();
  }

  // The picked lines and their legend, as an SVG file that needs nothing of the page.
  file() {
    this.draw(480);
    const copy = this.svg.cloneNode(true);
    const entries = [...new Set(this.picked.map((line) => line.entry))];
    const leaks = this.figure.closest("[data-marks]").dataset.marks.includes("leaks");
    const below = this.bottom + MARGINS.bottom + 14;
    copy.append(
      shape("style", {}, FILE_STYLE),
      shape("text", { x: 470, y: 22, "text-anchor": "end" }, leaks ? "LEAKS" : ""),
      ...entries.map((entry, row) => shape(
        "g", { transform: `translate(${MARGINS.left} ${below + 16 * row})` },
        inked(entry, pen(entry, [[0, 0], [28, 0]])), shape("text", { x: 34, y: 4 }, entry.dataset.name),
      )),
    );
    copy.setAttribute("viewBox", `0 0 480 ${below + 16 * entries.length}`);
    const colourOf = new Map(entries.map((entry) => [inked(entry).style.color, entry.colour]));
    for (const group of copy.querySelectorAll("g[style]")) group.style.color = colourOf.get(group.style.color);
    this.draw();
    return new XMLSerializer().serializeToString(copy);
  }

  // Gives the value of each picked line at the measured point that is nearest to the pointer.
  point(event) {
    if (!this.picked?.length) return;
    const box = this.svg.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    const hits = this.picked.map((line) => {
      const index = leastBy([...line.places.keys()], (at) => Math.abs(line.places[at][0] - x));
      const place = line.places[index];
      return { line, place, x: line.x[index], y: line.y[index], distance: Math.hypot(place[0] - x, place[1] - y) };
    });
    const [nearest] = hits.sort((a, b) => a.distance - b.distance);
    const shown = hits.filter((hit) => hit.x === nearest.x).slice(0, MOST_IN_TIP).sort((a, b) => b.y - a.y);
    const [x1] = nearest.place;
    this.cursor.replaceChildren(
      shape("line", { class: "cursor", x1, x2: x1, y1: this.top, y2: this.bottom }),
      ...shown.map((hit) => inked(hit.line.entry, dot(hit.place, 3.5))),
    );
    if (this.picked.length > MOST_IN_TIP) this.highlight(nearest.line.entry);
    const row = (hit) => element(
      "div", hit === nearest ? "nearest" : "",
      sample(hit.line.entry), element("span", "", hit.line.entry.dataset.name), element("span", "", figureText(hit.y)),
    );
    const where = new Map(this.data.xTicks).get(nearest.x) ?? nearest.x;
    this.tip.replaceChildren(element("small", "", `${this.data.xLabel}: ${where}`), ...shown.map(row));
    this.tip.hidden = false;
    const beside = x < this.width / 2 ? x + 16 : x - 16 - this.tip.offsetWidth;
    this.tip.style.left = `${Math.max(0, Math.min(beside, this.width - this.tip.offsetWidth))}px`;
    this.tip.style.top = `${event.clientY - this.figure.getBoundingClientRect().top + 16}px`;
  }

  highlight(entry) {
    for (const line of this.picked ?? []) line.group.classList.toggle("faded", Boolean(entry) && line.entry !== entry);
  }

  rest() {
    this.tip.hidden = true;
    this.cursor?.replaceChildren();
    this.highlight(null);
  }
}

for (const explorer of document.querySelectorAll(".explorer")) {
  const entries = [...explorer.querySelectorAll(".legend label")];
  const charts = [...explorer.querySelectorAll(".chart")].map((figure) => new Chart(figure, entries));
  const redraw = () => {
    assignColours(entries, explorer.dataset.colours.split(" "));
    for (const entry of entries) {
      entry.querySelector("svg")?.remove();
      entry.control.after(sample(entry));
    }
    charts.forEach((chart) => chart.draw());
  };
  redraw();
  for (const entry of entries) {
    entry.addEventListener("pointerenter", () => charts.forEach((chart) => chart.highlight(isPicked(entry) && entry)));
    entry.addEventListener("pointerleave", () => charts.forEach((chart) => chart.rest()));
  }
  for (const button of explorer.querySelectorAll("[data-pick]")) {
    button.addEventListener("click", () => {
      for (const entry of entries) entry.control.checked = button.dataset.pick === "all";
      redraw();
    });
  }
  explorer.addEventListener("change", redraw);
  // On paper two charts stand side by side, and their text should keep its size.
  addEventListener("beforeprint", () => charts.forEach((chart) => chart.draw(360)));
  addEventListener("afterprint", redraw);
}
