/**
 * What the escape report shows. `clear` counts the stops before the hazard reaches a pixel, and
 * `spare` those at which one can still leave it.
 */
function escapeScene(facts, { kind, shade, clear, spare, hazard, latest, walk, load }) {
  const [WALL, OPEN, GIVEN_EXIT] = [0, 1, 2];
  const { stops, people, exits, mostly_walls: hasRoads, is_network: isNetwork } = facts;
  const crowd = crowdParts(facts, load);
  const isStill = facts.first_arrival === null;

  // The first four are the outcomes, in their order. Dark walls would swamp a map of roads.
  const KEYS = [
    { name: isStill ? "Has a way out" : "Always safe", colour: "#72d3b2" },
    { name: "Can still get out", colour: "#f5c211" },
    { name: "Too late to leave", colour: "#d0481c" },
    { name: "No way out", colour: "#858585" },
    { name: "Hazard has arrived", colour: "#7a1f78" },
    { name: "Exit", colour: "#1f8bff" },
    { name: "Refuge: the hazard never comes here", colour: "#f6f4ea" },
    { name: "Wall", colour: "#1c1c1c" },
    { name: "Not walked on", colour: "#f1f0ec" },
    { name: "Where the hazard will come", colour: "#e2d0ea" },
    { name: "Hazard has arrived, where nobody walks", colour: "#b583c4" },
  ];
  const [ARRIVED, EXIT, REFUGE, SOLID, SPARED, COMING, COVERED] = [4, 5, 6, 7, 8, 9, 10];
  const [ROUTE, WAY_OUT] = ["#123f9e", KEYS[EXIT].colour];
  const tonesOf = (opacity) => KEYS.map(({ colour }, key) => shades(key < SOLID ? "#26262c" : colour, colour, opacity(key)));
  const solid = tonesOf(() => 1);
  // A basemap shows through the colours, and most where they say least.
  const sheer = tonesOf((key) => (key === SPARED ? 0 : key === REFUGE ? 0.25 : 0.6));
  const outcomeOf = (count, stop) => (count > stops.length ? 0 : count < 0 ? 3 : count > stop ? 1 : 2);

  function keyOf(at, stop) {
    const arrived = clear[at] <= stop;
    if (kind[at] === WALL) return !hasRoads ? SOLID : arrived ? COVERED : hazard[at] === NONE ? SPARED : COMING;
    if (arrived) return ARRIVED;
    return kind[at] === OPEN ? outcomeOf(spare[at], stop) : kind[at] === GIVEN_EXIT ? EXIT : REFUGE;
  }

  // A pixel changes only when its time runs out and when the hazard comes.
  const occurs = KEYS.map(() => false);
  const last = stops.length - 1;
  for (let at = 0; at < kind.length; ++at) {
    occurs[keyOf(at, 0)] = occurs[keyOf(at, Math.max(0, Math.min(spare[at], last)))] = occurs[keyOf(at, last)] = true;
  }
  const keys = KEYS.map((key, i) => ({ ...key, occurs: occurs[i] }));

  const points = (flat, shift = 0) => Array.from({ length: flat.length / 2 }, (_, i) => [flat[2 * i] + shift, flat[2 * i + 1] + shift]);
  const routes = facts.routes.lines.map((flat) => points(flat));
  const edges = facts.edges.map((flat) => points(flat, -0.5));
  const dots = people.dots.marks;
  const DOTS = [["People who get out", "#fff"], ["People too late", INK], ["People with no way out", "#e040fb"]];
  const dotsOf = (sort, stop) => dots.filter(([, , count]) => Math.max(0, outcomeOf(count, stop) - 1) === sort);

  // Times round the safe way.
  const deadline = (seconds) => duration(Math.max(0, seconds), Math.floor);
  const walking = (seconds) => (Number.isFinite(seconds) ? duration(seconds, Math.ceil) : "");
  const departure = (seconds) => {
    if (!Number.isFinite(seconds)) return seconds > 0 ? "any time" : "no way out";
    return seconds > 0 ? deadline(seconds) : "no time";
  };
  const atDelay = isStill || !people.is_uniform ? "" : `, setting off at ${duration(stops[facts.start])}`;
  const arrival = facts.first_arrival > 0
    ? `The hazard first reaches ground that people walk on at ${deadline(facts.first_arrival)}.`
    : "The hazard is there from the start.";

  const [unit, unitName] = timeUnit(stops.at(-1));
  const hasPeople = dots.length > 0;
  const whole = facts.areas[0].reduce((sum, part) => sum + part);
  const [areaSize, areaName] = isNetwork ? [1000, "km"] : areaUnit(whole);
  const [extent, ground] = isNetwork ? [(metres) => `${amount(metres / 1000)} km`, "Road"] : [area, "Ground"];
  const followsSlider = hasPeople && people.is_uniform;
  const showsLoads = isNetwork || !people.is_uniform;
  const gettingOut = (totals, size = 1) => totals.map(([safe, escapes]) => (safe + escapes) / size);

  return {
    title: "Who gets out",
    lead: isStill
      ? "No hazard reaches this ground, so everyone with a way out has time to take it."
      : `${arrival} Move the slider to see it advance, and where it is too late to set off${people.is_uniform ? "" : " alone. The people are as they fare in this run, wherever the slider is"}.`,
    isStill,
    isRoad: hasRoads ? (at) => kind[at] !== WALL : null,
    slider: { name: "Set off at", show: (stop) => duration(stops[stop]) },
    chart: {
      name: followsSlider ? "People who still get out" : `${ground} still in time, ${areaName}`,
      xs: stops.map((seconds) => seconds / unit),
      ys: followsSlider ? gettingOut(people.heads) : gettingOut(facts.areas, areaSize),
      xName: `Delay before setting off, ${unitName}`,
      leastStep: followsSlider ? 1 : 0,
    },
    curves: crowd.curves,
    hasCurvesAside: true,
    legend: [
      ...keys.slice(0, EXIT),
      ...[COVERED, COMING, SPARED, REFUGE, SOLID].map((key) => keys[key]),
      exits.marks.length > 0 ? { ...KEYS[EXIT], shape: "diamond" } : keys[EXIT],
      { name: "Exit at the map's edge", colour: WAY_OUT, shape: "bar", occurs: edges.length > 0 },
      ...DOTS.map(([name, colour], sort) => ({ name, colour, shape: "dot", occurs: dotsOf(sort, sort === 0 ? 0 : last).length > 0 })),
      ...crowd.legend,
      { name: `Routes${atDelay}`, colour: ROUTE, shape: "line", occurs: routes.length > 0 },
      ...crowd.loadLegend,
    ],
    // A throng on the roads would hide their own outcomes.
    hiddenLayers: [showsLoads ? "routes" : "loads", hasRoads && dots.length > 2000 && "people"],
    layers: {
      ground: "Outcomes and hazard",
      routes: routes.length > 0 && "Routes",
      loads: crowd.hasLoads && "Loads",
      people: hasPeople && "People who get out",
      lost: dotsOf(0, last).length < dots.length && "People who do not",
      marks: crowd.marks,
      exits: exits.marks.length + edges.length > 0 && "Exits",
    },
    thinned: [
      someMarked(people.dots, "places with people"),
      someMarked(exits, "exits"),
      someMarked(facts.closed, "closures"),
      routes.length < facts.routes.count && `Routes drawn: ${amount(routes.length)} of ${amount(facts.routes.count)}; routes.gpkg has them all.`,
    ],
    basis: isNetwork ? `Shares are of the ${extent(whole)} of road.` : `Shares are of the ${area(whole)} of walkable ground that is not itself ${occurs[REFUGE] ? "a refuge or " : ""}an exit.`,
    tables: !hasPeople ? [] : [...crowd.tables, {
      name: "People",
      note: listing(people.rows, people.count, "places with the least time", "people.csv"),
      rows: people.rows,
      sortedBy: people.is_uniform ? 2 : 1,
      descending: !people.is_uniform,
      columns: withOwnColumns(people.columns, "Place", [
        people.is_uniform
          ? { name: isStill ? "Outcome" : "Setting off now", value: (row, stop) => KEYS[outcomeOf(row.spare, stop)].name }
          : { name: "Outcome", value: (row) => ["Get out", "", "Some or all too late", "No way out"][outcomeOf(row.spare, 0)] },
        ...(isStill ? [] : [{ name: "Leave before", value: (row) => row.latest ?? (row.spare < 0 ? -Infinity : row.spare === 0 && row.travel === null ? 0 : Infinity), show: departure }]),
        { name: `${isNetwork ? "Travel" : "Walk"}${atDelay && `, at ${duration(stops[facts.start])}`}`, value: (row) => row.travel ?? Infinity, show: walking },
        ...(people.rows.some((row) => row.out_at > 0) ? [{ name: "People out", value: (row) => row.people_out, show: amount }, { name: "Last one out", value: (row) => row.out_at ?? Infinity, show: walking }] : []),
        ...(people.rows.some((row) => row.speed > 0) ? [{ name: "Speed needed", value: (row) => row.speed ?? Infinity, show: (speed) => (Number.isFinite(speed) ? `${amount(speed)} m/s` : "none will do") }] : []),
        { name: "Exit", value: (row) => row.exit },
      ]),
    }],

    figures(stop) {
      const [safe, escapes, late, cutOff] = facts.areas[stop];
      const heads = people.heads[stop];
      const total = safe + escapes + late + cutOff;
      return [
        hasPeople && ["People who get out", amount(heads[0] + heads[1])],
        hasPeople && (!isStill || heads[2] > 0) && ["People too late", amount(heads[2])],
        heads[3] > 0 && ["People with no way out", amount(heads[3])],
        ...crowd.figures,
        [isStill ? `${ground} with a way out` : `${ground} still in time`, share(safe + escapes, total)],
        cutOff > 0 && [`${ground} with no way out`, share(cutOff, total)],
        !isStill && [`${ground} too late, or already reached`, share(late, total)],
        !isStill && [`${isNetwork ? "Length" : "Area"} too late, or already reached`, extent(late)],
      ].filter(Boolean);
    },

    paint(pixels, stop, shown) {
      const tones = shown.basemap ? sheer : solid;
      for (let at = 0; at < kind.length; ++at) pixels[at] = shown.ground ? tones[keyOf(at, stop)][shade[at]] : 0;
    },

    overlay(pen, stop, shown) {
      const radius = dots.length > 2000 ? 1.2 : dots.length > 300 ? 2 : 5;
      if (shown.exits) pen.rimmed(edges, WAY_OUT, 6, INK);
      if (shown.loads) crowd.drawLoads(pen);
      if (shown.routes) pen.lines(routes, ROUTE, routes.length > 50 ? 1 : 2);
      for (const [sort, [, colour]] of DOTS.entries()) {
        if (sort === 0 ? shown.people : shown.lost) pen.crowd(dotsOf(sort, stop), colour, radius, sort === 0 ? INK : "#fff");
      }
      if (shown.marks) crowd.drawMarks(pen);
      if (shown.exits) {
        pen.diamonds(exits.marks, WAY_OUT, exits.marks.length > 100 ? 4 : 9);
        for (const [i, name] of facts.exit_labels.entries()) pen.label(exits.marks[i], name);
      }
      if (shown.marks) crowd.drawLabels(pen);
    },

    describe(at, stop) {
      const seconds = (layer) => layer[at] / facts.tick_rate;
      const comes = hazard[at] === NONE ? "hazard never comes" : `hazard at ${deadline(seconds(hazard))}`;
      if (kind[at] === WALL) return [hasRoads ? "not walked on" : "wall", comes];
      if (keyOf(at, stop) === REFUGE) return ["refuge", comes];
      return [
        KEYS[outcomeOf(spare[at], stop)].name.toLowerCase(),
        !isStill && comes,
        latest[at] !== NONE && (latest[at] > 0 ? `leave before ${deadline(seconds(latest))}` : "no time to leave"),
        kind[at] === OPEN ? walk[at] !== NONE && `nearest exit ${walking(seconds(walk))} away` : "exit",
      ].filter(Boolean);
    },
  };
}
