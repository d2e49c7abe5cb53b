// The charts. Plotly reads tags and entities in its labels, so users' text goes through `plain`.
"use strict";
const CROWD = 40;
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("$", "&#36;");
const clipped = (text, length) => (text.length > length ? `${text.slice(0, length - 1).trimEnd()}…` : text);

function plot(id, traces, layout, chosenBy) {
  Plotly.purge(byId(id));
  if (!traces.length) return byId(id).replaceChildren(note(words.nothing));
  const look = {
    font: { family: "system-ui, sans-serif", size: 12, color: colour("soft") },
    paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)", dragmode: false,
    hoverlabel: { bgcolor: colour("card"), bordercolor: colour("line"), font: { color: colour("ink") }, align: "left" },
  };
  Plotly.newPlot(id, traces, { ...look, ...layout }, { displayModeBar: false, responsive: true })
    .then((chart) => chart.on("plotly_click", ({ points }) => choose(chosenBy(points[0]))));
}

function logAxis(title, values, threshold) {
  const [least, most] = [Math.min(threshold, ...values), Math.max(threshold, ...values)];
  const range = [Math.log10(least) - 0.1, Math.log10(most) + 0.2];
  const steps = range[1] - range[0] > 2.2 ? [1, 3] : [1, 2, 3, 5];
  const tickvals = [-1, 0, 1, 2, 3, 4, 5, 6].flatMap((power) => steps.map((step) => (step * 10 ** (power + 1)) / 10));
  return { type: "log", title: { text: title }, range, tickvals, gridcolor: colour("line"), zeroline: false };
}

// A label goes wherever it covers no other label, nor another role's point. Roles with a document choose first.
function labels(roles, xaxis, yaxis, width, height) {
  const along = (value, { range }) => (Math.log10(value) - range[0]) / (range[1] - range[0]);
  const at = (role) => [along(role.sources, xaxis) * width, along(role.points, yaxis) * height];
  const points = roles.map(at);
  const taken = [];
  const first = (role) => (role.document ? 0 : 1);
  const crowded = roles.length > CROWD;
  return [...roles].sort((a, b) => first(a) - first(b)).filter((role) => !crowded || role.document).flatMap((role) => {
    const text = clipped(role.title, 26);
    const [x, y, length] = [...at(role), text.length * 6.4 + 10];
    const free = (left) => left >= 0 && left + length <= width &&
      taken.every((box) => Math.abs(box.y - y) > 14 || left > box.right || left + length < box.left) &&
      points.every(([px, py]) => px === x || Math.abs(py - y) > 7 || px < left || px > left + length);
    const left = (crowded ? [x - length, x] : [x, x - length]).find(free);
    if (left === undefined) return [];
    taken.push({ left, right: left + length, y });
    return {
      x: Math.log10(role.sources), y: Math.log10(role.points), text: plain(text), showarrow: false,
      xanchor: left === x ? "left" : "right", xshift: left === x ? 7 : -7, font: { size: 11, color: colour("ink") },
    };
  });
}

function drawThresholds() {
  const roles = ofType("role").filter((role) => role.points > 0 && role.sources > 0);
  const bar = { points: Math.max(content.bar.points, 0.5), sources: Math.max(content.bar.sources, 1) };
  const xaxis = logAxis(words.sources, roles.map((role) => role.sources), bar.sources);
  const yaxis = logAxis(words.points, roles.map((role) => role.points), bar.points);
  const spot = (role) => `${counted(role.points, "point")}, ${counted(role.sources, "source")}`;
  const describe = (role) => {
    const hidden = roles.filter((other) => other !== role && other.points === role.points && other.sources === role.sources);
    const others = hidden.length ? `<br>+ ${plain(clipped(hidden.map(({ title }) => title).join(", "), 70))}` : "";
    return `<b>${plain(role.title)}</b><br>${spot(role)}${others}`;
  };
  const traces = Object.keys(words.outcomes).reverse().flatMap((outcome) => {
    const some = roles.filter((role) => role.outcome === outcome);
    return !some.length ? [] : {
      type: "scatter", mode: "markers", name: `${words.outcomes[outcome]} (${number(some.length)})`, hoverinfo: "text",
      x: some.map((role) => role.sources), y: some.map((role) => role.points), customdata: some.map((role) => role.id),
      hovertext: some.map(describe),
      marker: {
        color: colour(outcome), size: (roles.length > CROWD ? 7 : 11) + (outcome === "written" ? 3 : 0),
        line: { color: colour("card"), width: 1 },
      },
    };
  });
  const [height, margin] = [400, { l: 56, r: 4, t: 34, b: 44 }];
  const area = [byId("thresholds").clientWidth - margin.l - margin.r, height - margin.t - margin.b];
  const established = {
    type: "rect", layer: "below", x0: bar.sources, y0: bar.points, x1: 10 ** (xaxis.range[1] + 1), y1: 10 ** (yaxis.range[1] + 1),
    fillcolor: colour("tint"), opacity: 0.7, line: { width: 0 },
  };
  const edge = { ...established, layer: "between", fillcolor: "rgba(0,0,0,0)", line: { color: colour("accent"), width: 1.5, dash: "dash" } };
  plot("thresholds", traces, {
    height, margin, xaxis, yaxis, shapes: [established, edge], annotations: labels(roles, xaxis, yaxis, ...area), showlegend: true,
    legend: { orientation: "h", traceorder: "reversed", x: 0, y: 1.01, yanchor: "bottom" }, hovermode: "closest",
  }, (point) => point.customdata);
}

function drawHeatMap(id, unsorted) {
  const themes = ofType("theme").filter((theme) => unsorted.some((row) => row.cells[theme.id]));
  const column = (row) => themes.findIndex((theme) => theme.id === row.best);
  const rows = [...unsorted].sort((a, b) => column(a) - column(b));
  const grid = (cell) => rows.map((row) => themes.map((theme) => cell(row.cells[theme.id], row, theme)));
  const axis = (named, length) => ({
    tickvals: named.map((_, index) => index), ticktext: named.map(({ title }) => plain(clipped(title, length))),
    automargin: true, showgrid: false, zeroline: false, ticks: "", ticklabelstandoff: 4,
  });
  const trace = {
    type: "heatmap", xgap: 2, ygap: 2, showscale: false, hoverinfo: "text", hoverongaps: false, zmin: 0,
    // The root keeps one long source from washing out the rest.
    z: grid((count) => (count ? Math.sqrt(count) : null)), colorscale: [[0, colour("heat-low")], [1, colour("heat-high")]],
    text: grid((count) => (count ? number(count) : "")), texttemplate: "%{text}", textfont: { size: 11 },
    hovertext: grid((count, row, theme) => `<b>${plain(row.detail)}</b><br>${plain(theme.title)}: ${counted(count ?? 0, "passage")}`),
  };
  plot(id, rows.length ? [trace] : [], {
    height: 120 + 24 * rows.length, margin: { l: 10, r: 50, t: 10, b: 4 },
    xaxis: { ...axis(themes, 24), side: "top", tickangle: -40, ticklabeloverflow: "allow" },
    yaxis: { ...axis(rows, 32), autorange: "reversed" },
  }, ({ x, y }) => (subjects.has(rows[y].id) ? rows[y].id : themes[x].id));
}

function drawReportingLines() {
  const lines = content.reporting;
  const roles = [...new Map(lines.flatMap((line) => [line.from, line.to]).map((role) => [role.id, role])).values()];
  const place = ({ id }) => roles.findIndex((role) => role.id === id);
  const trace = {
    type: "sankey", arrangement: "fixed", textfont: { color: colour("ink"), shadow: "none" },
    node: {
      label: roles.map((role) => plain(role.title)), customdata: roles.map((role) => role.id),
      color: colour("accent"), line: { width: 0 }, thickness: 8, pad: 16, hoverinfo: "none",
    },
    link: {
      source: lines.map((line) => place(line.from)), target: lines.map((line) => place(line.to)),
      value: lines.map((line) => line.quotes), customdata: lines.map((line) => line.from.id),
      color: colour("tint"), arrowlen: 12, hoverinfo: "none",
    },
  };
  plot("reporting", lines.length ? [trace] : [], { height: 40 + 34 * lines.length, margin: { l: 4, r: 4, t: 12, b: 12 } },
    (point) => point.customdata);
}

function drawCharts() {
  drawThresholds();
  drawHeatMap("by-source", content.bySource);
  drawHeatMap("by-person", content.byPerson);
  drawReportingLines();
}

drawCharts();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawCharts);
