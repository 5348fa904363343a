/** What the report of moving water shows. */
function inundationScene(facts, layers, hasBasemap) {
  const { kind, shade, height, rise, hazard, arrival } = layers;
  const [NODATA, WET, BUILDING] = [0, 2, 3];
  const { stops, buildings, gauges, classes, depth_scale: scale } = facts;
  const deeper = `${amount(facts.deeper_than * 100)} cm`;
  const [unit, unitName] = timeUnit(stops.at(-1));
  const seconds = (value) => (value === NONE || value === null ? Infinity : value);
  const when = (time) => (Number.isFinite(time) ? duration(time, Math.floor) : "not in this run");

  const [wet, codes] = wetPixels(kind, WET, rise, stops.length);
  const depthOf = (code) => facts.least_shown * 2 ** ((code - 1) / facts.codes_to_double);
  const relief = shades("#6a645c", "#fcfaf3");
  const water = Uint32Array.from({ length: 256 }, (_, code) => code && pixel(gradeOf(scale, depthOf(code)).colour));
  const byClass = classes.map(({ colour }) => pixel(colour));

  const houses = footprintsOf(buildings, layers).map((house, i) => ({
    ...house,
    depth: layers.house_depth[i] / 1000,
    speed: layers.house_speed[i] / 100,
    hazard: layers.house_class[i],
    arrival: seconds(layers.house_arrival[i]),
  }));
  // Shallow water can be fast enough to matter, and it never arrives.
  const classOf = (house, stop, shown) => (
    shown.hazard || house.arrival <= stops[stop] || (house.arrival === Infinity && house.hazard > 1) ? house.hazard : 0
  );
  const exposure = [
    { name: "Deepest, m", value: (row) => row.depth, show: amount },
    { name: "Fastest, m/s", value: (row) => row.speed, show: amount },
    { name: `Deeper than ${deeper} at`, value: (row) => seconds(row.arrival), show: when },
  ];

  const worst = (depth, speed, rank, time) => [
    `at worst ${amount(depth)} m and ${amount(speed)} m/s`,
    classes[rank].name,
    Number.isFinite(time) ? `deeper than ${deeper} at ${when(time)}` : `not deeper than ${deeper} in this run`,
  ];

  function describeGround(at, stop) {
    if (kind[at] === NODATA) return ["no data"];
    if (kind[at] === BUILDING) return ["building"];
    const ground = height[at] === NONE ? "beside a wall" : `ground ${(height[at] / 100).toFixed(2)} m`;
    if (kind[at] !== WET) return [ground, "never 1 cm of water in this run"];
    const i = wet.indexOf(at);
    const [code, peak] = [codes(stop)[i], layers.peak_depth[i] / 100];
    return [
      ground,
      code > 0 ? `water now about ${amount(Math.min(Number(depthOf(code).toPrecision(2)), peak))} m` : "under 1 cm now",
      ...worst(peak, layers.peak_speed[i] / 10, hazard[i], seconds(arrival[i])),
    ];
  }

  const curves = gauges.rows.slice(0, 12);
  return {
    title: "Where the water runs",
    lead: `Play the flood, or move the slider through its ${duration(stops.at(-1))}. The hazard classes show the worst of it at once.`,
    plays: true,
    pixelShows: "the worst water",
    slider: { name: "Time", show: (stop) => duration(stops[stop]) },
    chart: { name: "Ground flooded so far, ha", xs: stops.map((time) => time / unit), ys: facts.reached_area.map((metres) => metres / 1e4), xName: `Time, ${unitName}` },
    curves: curves.map(({ name, depths }) => ({
      name: `Depth at ${abridged(name, 40)}, m`,
      xs: gauges.times.map((time) => time / unit),
      ys: depths,
      xName: `Time, ${unitName}`,
      stops: stops.map((time) => time / unit),
    })),
    legend: [
      { name: "Water depth, m:" },
      ...gradeKeys(scale.map((grade) => ({ ...grade, from: grade.from || facts.least_shown }))),
      { ...UNKNOWN, occurs: hasBasemap && kind.includes(NODATA) },
      { name: "Gauge", colour: "#fff", shape: "diamond", occurs: gauges.rows.length > 0 },
      { name: `The worst hazard in the whole run${houses.length > 0 ? ", which a building shows once it is reached" : ""}:` },
      ...classes.slice(1),
      { name: "building not reached", colour: classes[0].colour, occurs: houses.length > 0 },
      { name: "building not rated on this page", colour: ROOF, occurs: houses.length < buildings.count + buildings.unrated },
    ],
    layers: { water: "Water", hazard: "Hazard classes", houses: houses.length > 0 && "Buildings", gauges: gauges.rows.length > 0 && "Gauges" },
    hiddenLayers: ["hazard"],
    thinned: [
      houses.length < buildings.count && `Only the ${amount(houses.length)} worst of ${amount(buildings.count)} buildings are rated; buildings.csv has them all.`,
      curves.length < gauges.count && `Curves are drawn for ${amount(curves.length)} of ${amount(gauges.count)} gauges; gauges.csv has them all.`,
    ],
    basis: buildings.unrated === 0 ? "" : `Buildings off the map or amid no data are not counted, and may or may not stay dry: ${amount(buildings.unrated)}.`,
    tables: [
      {
        name: "Buildings",
        about: "Each has the worst of the ground beside it, at any time in the run.",
        note: listing(buildings.rows, buildings.count, "worst", "buildings.csv"),
        rows: houses.slice(0, buildings.rows.length),
        sortedBy: 1,
        descending: true,
        columns: withLabel(buildings, [
          { name: "Hazard", value: (row) => row.hazard, show: (rank) => classes[rank].name.split(":")[0] },
          ...exposure,
        ]),
      },
      {
        name: "Gauges",
        note: "Their readings are in gauges.csv.",
        rows: gauges.rows,
        sortedBy: 4,
        columns: [
          { name: "Gauge", value: (row) => row.name },
          { name: "Highest level, m", value: (row) => row.level, show: (level) => level.toFixed(2) },
          ...exposure,
        ],
      },
    ].filter((table) => table.rows.length > 0),

    figures: (stop) => [
      [`Flooded past ${deeper} so far`, area(facts.reached_area[stop])],
      ...(buildings.count > 0 ? [["Buildings reached so far", `${amount(buildings.reached[stop])} of ${amount(buildings.count)}`]] : []),
      ["Deepest in the whole run", `${amount(facts.deepest)} m`],
      ["Fastest in the whole run", `${amount(facts.fastest)} m/s`],
    ],

    ground(pixels) {
      for (let i = 0; i < kind.length; ++i) pixels[i] = kind[i] === NODATA ? 0 : relief[shade[i]];
    },

    paint(pixels, stop, shown) {
      const byKind = [shown.basemap ? VEIL : 0, 0, 0, shown.houses === false ? 0 : pixel(ROOF)];
      for (let i = 0; i < kind.length; ++i) pixels[i] = byKind[kind[i]];
      if (!shown.hazard && !shown.water) return;
      codes(stop).forEach((code, i) => {
        pixels[wet[i]] = shown.hazard ? byClass[hazard[i]] : water[code];
      });
    },

    overlay(pen, stop, shown) {
      const seen = shown.houses ? houses.filter(({ bounds }) => pen.sees(bounds)) : [];
      classes.forEach(({ colour }, rank) => {
        pen.footprints(seen.filter((house) => classOf(house, stop, shown) === rank), colour, rank < 2 ? 1 : 3);
      });
      if (!shown.gauges) return;
      pen.diamonds(gauges.rows.map(({ cell }) => cell), "#fff", 6);
      if (gauges.rows.length === curves.length) for (const { cell, name } of curves) pen.label(cell, name);
    },

    describe(at, stop, place) {
      const house = nearestFootprint(houses, place, 0);
      if (!house) return describeGround(at, stop);
      return [abridged(house.label, 40) || `building ${house.number}`, ...worst(house.depth, house.speed, house.hazard, house.arrival)];
    },
  };
}
