/** The escape report's loads, closures, queues and what-ifs. `load` has the people who cross each pixel. */
function crowdParts({ crowd, closed, grid, stops }, load = []) {
  const [LOAD, QUEUE, CLOSED, NEW_EXIT] = ["#123f9e", "#ff8a00", "#d50000", "#00c853"];
  const MOST_RINGED = 5;
  const width = Math.ceil(grid.columns / grid.step);

  // Smaller loads would hide the map.
  const most = load.reduce((one, other) => Math.max(one, other), 0);
  const froms = [...new Set([30, 8, 2].map((part) => Math.max(1, roundBelow(most / part))))];
  const scale = froms.map((from, i) => ({ from, colour: `${LOAD}80`, width: [3, 7, 12][i], cells: [] }));
  for (let at = 0; at < load.length; ++at) {
    if (load[at] >= froms[0]) gradeOf(scale, load[at]).cells.push([at % width, Math.floor(at / width)].map((pixel) => (pixel + 0.5) * grid.step - 0.5));
  }

  const worst = crowd.queues.rows.slice(0, Math.min(crowd.long_queues, MOST_RINGED)).map(({ cell }) => cell);
  const sites = crowd.new_exits.rows.map(({ cell }) => cell);
  const time = (seconds) => (Number.isFinite(seconds) ? duration(seconds, Math.ceil) : "");
  const heads = (name, key) => ({ name, value: (row) => row[key] ?? -Infinity, show: (count) => (Number.isFinite(count) ? amount(count) : "") });
  const times = (name, key) => ({ name, value: (row) => row[key] ?? -Infinity, show: time });
  const table = (name, { rows, count }, which, file, noun, columns, about) => rows.length > 0 && {
    name, about, rows, sortedBy: 1, descending: true,
    note: listing(rows, count, which, file),
    columns: [{ name: noun, value: (row) => row.name || String(row.number) }, ...columns],
  };
  const [unit, unitName] = timeUnit(crowd.clearance);

  return {
    hasLoads: most > 0,
    marks: closed.marks.length + worst.length + sites.length > 0 && "Closures, queues and new exits",
    legend: [
      { name: "Closed", colour: CLOSED, shape: "diamond", occurs: closed.marks.length > 0 },
      { name: "The worst queues", colour: QUEUE, shape: "dot", occurs: worst.length > 0 },
      { name: "New exit", colour: NEW_EXIT, shape: "diamond", occurs: sites.length > 0 },
    ],
    loadLegend: most > 0 ? [{ name: "People on the way" }, ...gradeKeys(scale).map((key) => ({ ...key, shape: "line" }))] : [],
    figures: [
      crowd.isolated > 0 && ["Too late in this run, but never reached", amount(crowd.isolated)],
      crowd.turned_away > 0 && ["Turned away", amount(crowd.turned_away)],
      crowd.clearance > 0 && ["Last one out, in this run", time(crowd.clearance)],
    ],
    curves: crowd.clearance > 0 ? [{
      name: "People out, in this run",
      xs: crowd.times.map((seconds) => seconds / unit),
      ys: crowd.heads_out,
      stops: stops.map((seconds) => Math.min(seconds, crowd.times.at(-1)) / unit),
      xName: `Time, ${unitName}`,
      leastStep: 1,
    }] : [],
    tables: [
      table("Exits", crowd.exits, "busiest", "exits.csv", "Exit", [heads("People", "people"), times("Last one out", "last_out")]),
      table("Queues", crowd.queues, "worst", "queues.csv", "Gate", [
        times("All their waiting", "waited"), times("Longest wait", "longest_wait"), heads("People", "people"),
        ...(crowd.queues.rows[0]?.width ? [heads("Width, m", "width")] : []),
      ]),
      table("Closures", crowd.ranking, "worst", "ranking.csv", "Place", [heads("People lost", "people_lost")], "Each is closed in turn, with no queues."),
      table("Towers", crowd.new_exits, "first", "new_exits.csv", "New exit", [heads("People saved", "people_saved")], "Each is added to those before it, with no queues. The rest of this page is without them."),
    ].filter(Boolean),

    drawLoads(pen) {
      for (const { cells, colour, width: across } of scale) pen.band(cells, colour, across, grid.step);
    },

    drawMarks(pen) {
      pen.diamonds(closed.marks, CLOSED, closed.marks.length > 100 ? 3 : 6);
      pen.dots(worst, QUEUE, 8);
      pen.diamonds(sites, NEW_EXIT, 9);
    },

    drawLabels(pen) {
      if (worst.length > 0) pen.label(worst[0], "worst queue");
      for (const [i, cell] of sites.slice(0, 10).entries()) pen.label(cell, `new exit ${i + 1}`);
    },
  };
}
