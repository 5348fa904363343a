/**
 * What the escape report shows. `clear` counts the stops before the hazard reaches a pixel, and
 * `spare` those at which one can still leave it.
 */
function escapeScene(facts, { kind, shade, clear, spare, hazard, latest, walk }) {
  const [WALL, , EXIT] = [0, 1, 2];
  const { stops, people, exits } = facts;
  const OUTCOMES = [
    { name: "Always safe", colour: "#5aa9e0" },
    { name: "Can still get out", colour: "#efc92e" },
    { name: "Too late to leave", colour: "#d0481c" },
    { name: "No way out", colour: "#8d8d96" },
    { name: "Hazard has arrived", colour: "#541046" },
  ];
  const [ROUTE, WAY_OUT] = ["#123f9e", "#00a97a"];
  // Dark walls suit a floor plan, but would swamp a map of roads.
  const wall = facts.mostly_walls ? "#ecebe7" : "#3a3a42";
  const outcomeOf = (count, stop) => (count > stops.length ? 0 : count < 0 ? 3 : count > stop ? 1 : 2);
  const tones = OUTCOMES.map(({ colour }) => shades("#26262c", colour));
  const walls = [pixel(wall), pixel(wall, OUTCOMES[4].colour, 0.3)];
  const routes = facts.routes.map((flat) => Array.from({ length: flat.length / 2 }, (_, i) => flat.slice(2 * i, 2 * i + 2)));

  const departure = (seconds) => (Number.isFinite(seconds) ? duration(seconds) : seconds > 0 ? "any time" : "no way out");
  const [unit, unitName] = [[3600, "h"], [60, "min"]].find(([size]) => stops.at(-1) >= 5 * size) ?? [1, "s"];
  const hasPeople = people.count > 0;
  const gettingOut = (totals) => totals.map(([safe, escapes]) => safe + escapes);
  const own = ownColumns(people.columns, "Place");

  return {
    title: "Who gets out",
    lead: "Move the slider to see the hazard advance, and where it is already too late to set off.",
    slider: { name: "Set off at", show: (stop) => duration(stops[stop]) },
    chart: {
      name: hasPeople ? "People who still get out" : "Area from which one still gets out, m²",
      xs: stops.map((seconds) => seconds / unit),
      ys: gettingOut(hasPeople ? people.heads : facts.areas),
      xName: `Delay before setting off, ${unitName}`,
    },
    legend: [
      ...OUTCOMES,
      { name: facts.mostly_walls ? "Not walked on" : "Wall", colour: wall },
      { name: "The same, under the hazard", colour: `color-mix(in srgb, ${wall} 70%, ${OUTCOMES[4].colour})` },
      { name: "Exit", colour: WAY_OUT, shape: exits.length > 0 ? "diamond" : "" },
      ...(hasPeople ? [{ name: "People who get out", colour: "#fff", shape: "dot" }, { name: "People who do not", colour: INK, shape: "dot" }] : []),
      ...(routes.length > 0 ? [{ name: `${facts.all_routes ? "Routes" : "Some routes"}, setting off at ${duration(stops[facts.start])}`, colour: ROUTE, shape: "line" }] : []),
    ],
    tables: !hasPeople ? [] : [{
      name: "People",
      note: listing(people.rows, people.count, "places with the least time", "people.csv"),
      rows: people.rows,
      sortedBy: own.length + 1,
      columns: [
        ...own,
        { name: "Setting off now", value: (row, stop) => OUTCOMES[outcomeOf(row.spare, stop)].name },
        { name: "Leave before", value: (row) => row.latest ?? (row.spare < 0 ? -Infinity : Infinity), show: departure },
        { name: `Walk, at ${duration(stops[facts.start])}`, value: (row) => row.travel ?? Infinity, show: (seconds) => (Number.isFinite(seconds) ? duration(seconds) : "") },
        { name: "Exit", value: (row) => row.exit },
      ],
    }],

    figures(stop) {
      const [safe, escapes, late, cutOff] = facts.areas[stop];
      const share = (area) => `${(100 * area / (safe + escapes + late + cutOff)).toFixed(1)}%`;
      const heads = people.heads[stop];
      return [
        ...(hasPeople ? [["People who get out", amount(heads[0] + heads[1])], ["People too late", amount(heads[2])]] : []),
        ...(heads[3] > 0 ? [["People cut off", amount(heads[3])]] : []),
        ["Ground still in time", share(safe + escapes)],
        ["Ground too late", share(late)],
        ["Area too late", `${amount(late)} m²`],
        ...(cutOff > 0 ? [["Ground cut off", share(cutOff)]] : []),
      ];
    },

    paint(pixels, stop) {
      const wayOut = pixel(WAY_OUT);
      for (let i = 0; i < kind.length; ++i) {
        const arrived = clear[i] <= stop;
        if (kind[i] === WALL) pixels[i] = walls[+arrived];
        else if (kind[i] === EXIT && !arrived) pixels[i] = wayOut;
        else pixels[i] = tones[arrived ? 4 : outcomeOf(spare[i], stop)][shade[i]];
      }
    },

    overlay(pen, stop) {
      const radius = people.rows.length > 300 ? 2 : 5;
      const cellsOf = (out) => people.rows.filter((row) => row.spare > stop === out).map((row) => row.cell);
      pen.lines(routes, ROUTE, routes.length > 50 ? 1 : 2);
      pen.dots(cellsOf(true), "#fff", radius);
      pen.dots(cellsOf(false), INK, radius);
      pen.diamonds(exits.map((exit) => exit.cell), WAY_OUT, exits.length > 100 ? 4 : 9);
      if (exits.length <= 20) for (const exit of exits) pen.label(exit.cell, exit.name);
    },

    describe(at, stop) {
      const time = (ticks) => duration(ticks * facts.tick);
      const comes = hazard[at] === NONE ? "hazard never comes" : `hazard at ${time(hazard[at])}`;
      if (kind[at] === WALL) return ["not walked on", comes];
      return [
        OUTCOMES[outcomeOf(spare[at], stop)].name.toLowerCase(),
        comes,
        ...(latest[at] === NONE ? [] : [`leave before ${time(latest[at])}`]),
        ...(walk[at] === NONE ? [] : [`nearest exit ${time(walk[at])} away`]),
      ];
    },
  };
}
