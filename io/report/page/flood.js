/** What the flood report shows. Depths are in millimetres. */
function floodScene(facts, { kind, shade, height, onset, rise, pond }) {
  const [NODATA, GROUND, WET, BUILDING] = [0, 1, 2, 3];
  const BLUES = ["#c6e6f7", "#8fcdf0", "#4aa0da", "#1f6fc0", "#12449a", "#081d58"];
  const LIMITS = [50, 100, 300, 1000, 2000];
  const [ROOF, REACHED] = ["#5c4636", "#f59e0b"];
  const { stops, buildings, ponds } = facts;
  const deeper = `${amount(facts.deeper_than * 100)} cm`;
  const millimetres = (value) => (Number.isFinite(value) ? amount(value) : "never");

  // `rise` has a row for each stop and a column for each pixel that is ever wet.
  const wet = new Int32Array(rise.length / stops.length);
  for (let i = 0, count = 0; i < kind.length; ++i) if (kind[i] === WET) wet[count++] = i;
  for (let i = wet.length; i < rise.length; ++i) rise[i] += rise[i - wet.length];
  const depths = (stop) => rise.subarray(stop * wet.length, (stop + 1) * wet.length);

  const relief = shades("#6a645c", "#fcfaf3");
  const blues = BLUES.map((colour) => pixel(colour));
  const water = Uint32Array.from({ length: LIMITS.at(-1) + 1 }, (_, depth) => blues[LIMITS.filter((limit) => depth >= limit).length]);

  const bounds = [0, ...LIMITS].map((limit) => limit / 1000);
  const deepest = depths(stops.length - 1).reduce((most, depth) => Math.max(most, depth), 0) / 1000;
  const legend = [
    { name: "Water depth, m:" },
    ...BLUES.map((colour, i) => ({ colour, occurs: bounds[i] <= deepest, name: i < LIMITS.length ? `${bounds[i]}–${bounds[i + 1]}` : `over ${bounds[i]}` })),
  ];
  const tables = [{
    name: "Ponds",
    about: "A pond is a whole hollow, as it would be when full to the brim. Until then its water may stand in several separate pools.",
    covers: (row) => {
      const id = Number(row.id);
      return (at) => pond[at] === id;
    },
    note: listing(ponds.rows, ponds.count, "largest", "ponds.csv"),
    rows: ponds.rows,
    sortedBy: 3,
    descending: true,
    columns: [
      { name: "Pond", value: (row) => row.id },
      { name: "Holds now, m³", value: (row, stop) => row.volumes[stop], show: amount },
      { name: "Full at, mm", value: (row) => row.full_at ?? Infinity, show: millimetres },
      { name: "Capacity, m³", value: (row) => row.capacity, show: amount },
      { name: "Area when full", value: (row) => row.area, show: area },
      { name: "Deepest when full, m", value: (row) => row.deepest, show: amount },
    ],
  }];
  if (buildings.count > 0) {
    legend.push({ colour: ROOF, name: "Building" }, { colour: REACHED, shape: "dot", name: "Building reached", occurs: buildings.dots.marks.length > 0 });
    tables.unshift({
      name: "Buildings",
      note: listing(buildings.rows, buildings.count, "first reached", "buildings.csv"),
      rows: buildings.rows,
      sortedBy: 1,
      columns: withOwnColumns(buildings.columns, "Building", [
        { name: "Reached at, mm", value: (row) => row.onset ?? Infinity, show: millimetres },
        { name: "Water against it now, m", value: (row, stop) => row.depths[stop], show: amount },
      ]),
    });
  }

  return {
    title: "Where the rain stands",
    lead: "Move the slider to see which hollows fill as more rain falls.",
    slider: { name: "Rainfall", show: (stop) => `${amount(stops[stop])} mm` },
    chart: { name: "Water standing, m³", xs: stops, ys: facts.stored, xName: "Rainfall, mm" },
    legend,
    thinned: [someMarked(buildings.dots, "buildings reached")],
    basis: buildings.off_map === 0 ? "" : `Buildings off the map are not counted, and may or may not stay dry: ${amount(buildings.off_map)}.`,
    tables: tables.filter((table) => table.rows.length > 0),

    figures: (stop) => [
      ["Water standing", `${amount(facts.stored[stop])} m³`],
      [`Deeper than ${deeper}`, area(facts.deep_area[stop])],
      ["Rain fallen", `${amount(facts.fallen[stop])} m³`],
      ["Runs off the map", `${amount(facts.outflow[stop])} m³`],
      ...(facts.loss.at(-1) > 0 ? [["Does not run off", `${amount(facts.loss[stop])} m³`]] : []),
      ...(buildings.count > 0 ? [["Buildings reached", `${amount(buildings.reached[stop])} of ${amount(buildings.count)}`]] : []),
    ],

    paint(pixels, stop) {
      const roof = pixel(ROOF);
      for (let i = 0; i < kind.length; ++i) {
        if (kind[i] !== NODATA) pixels[i] = kind[i] === BUILDING ? roof : relief[shade[i]];
      }
      depths(stop).forEach((depth, i) => {
        if (depth > 0) pixels[wet[i]] = water[Math.min(depth, water.length - 1)];
      });
    },

    overlay(pen, stop) {
      const reached = buildings.dots.marks.filter(([, , first]) => first <= stop);
      pen.dots(reached, REACHED, reached.length > 300 ? 2.5 : 5);
    },

    describe(at, stop) {
      if (kind[at] === NODATA) return ["no data"];
      if (kind[at] === BUILDING) return ["building"];
      const depth = kind[at] === GROUND ? 0 : depths(stop)[wet.indexOf(at)];
      return [
        `ground ${(height[at] / 100).toFixed(2)} m`,
        depth > 0 ? `water ${(depth / 1000).toFixed(3)} m` : "dry",
        onset[at] === NONE ? `never deeper than ${deeper}` : `deeper than ${deeper} past ${amount(onset[at] / 10)} mm of rain`,
        ...(pond[at] > 0 ? [`in pond ${pond[at]}`] : []),
      ];
    },
  };
}
