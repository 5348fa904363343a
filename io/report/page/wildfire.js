/** What the report of a wildfire shows. */
function wildfireScene(facts, layers, hasBasemap) {
  const { type, shade, arrival, lead, chance, flame, rate } = layers;
  const [NODATA, BARE] = [-1, 0];
  const { stops, protect, ignitions, trigger, ramp, scenarios } = facts;
  const last = stops.at(-1);
  const [unit, unitName] = timeUnit(last);
  const seconds = (value) => (value === NONE || value === null ? Infinity : value);
  const when = (time) => (Number.isFinite(time) ? duration(time, Math.floor) : "not in this run");

  const LATER = "#f6e7c8";
  const relief = shades("#5c6a58", "#f4faee");
  const burnt = Uint32Array.from({ length: 256 }, (_, i) => {
    const place = i / 256 * (ramp.length - 1);
    return pixel(ramp[Math.floor(place)], ramp[Math.ceil(place)], place % 1, 0.9);
  });
  const chances = ["#dcd0f0", "#b094d8", "#7e50b4", "#481878"].map((colour, i) => ({ from: [0, 10, 30, 60][i], colour }));
  const coloursOf = (values, scale) => {
    const grades = scale.map(({ from, colour }) => ({ from, shade: pixel(colour) }));
    return values && Uint32Array.from(values, (tenths) => (tenths > 0 ? gradeOf(grades, tenths / 10).shade : 0));
  };
  const [flames, odds] = [coloursOf(flame, facts.flame_scale), coloursOf(chance, chances)];

  const triggerLine = Array.from(layers.line.keys()).filter((at) => layers.line[at]);

  function windAt(stop) {
    const [speed, from] = facts.winds[stop];
    return speed === 0 ? "calm" : `${amount(Math.round(speed * 36) / 10)} km/h (${amount(Math.round(speed * 22.369) / 10)} mph) from ${amount(from)}°`;
  }

  return {
    title: arrival ? "Where the fire goes" : "How a fire would burn",
    lead: arrival
      ? `Play the fire, or move the slider up to ${duration(last)}.${scenarios > 1 ? ` Each place shows the soonest of ${amount(scenarios)} scenarios.` : ""}`
      : "Each place shows the flames of a fire that runs through it with the wind and the slope.",
    isStill: !arrival,
    plays: Boolean(arrival),
    pixelShows: "the worst fire",
    slider: { name: "Time", show: (stop) => duration(stops[stop]) },
    chart: { name: "Burnt so far, ha", xs: stops.map((time) => time / unit), ys: facts.burnt_area.map((metres) => metres / 1e4), xName: `Time, ${unitName}` },
    legend: [
      ...(arrival ? [
        { name: "Burns at:" },
        ...ramp.map((colour, i) => ({ name: i === 0 ? "the start" : duration(60 * Math.round(last * i / (ramp.length - 1) / 60) || last * i / (ramp.length - 1)), colour })),
        { name: "after the slider's time", colour: LATER },
      ] : []),
      { name: "Does not burn, but may not be safe", colour: facts.bare },
      { ...UNKNOWN, occurs: hasBasemap && type.includes(NODATA) },
      { name: `Trigger line: ${duration(trigger)} away`, colour: facts.trigger_colour, width: 3, occurs: trigger !== null },
      { name: "Ignition", colour: "#fff000", shape: "diamond", occurs: ignitions.marks.length > 0 },
      { name: "Protected place, black once reached", colour: "#fff", shape: "dot", occurs: protect.count > 0 },
      { name: "Flame length, m:" },
      ...gradeKeys(facts.flame_scale),
      ...(chance ? [{ name: "Burns in this share of the scenarios, %:" }, ...gradeKeys(chances)] : []),
    ],
    layers: {
      fire: arrival && "Fire",
      flames: "Flame length",
      chance: chance && "Burn probability",
      trigger: trigger !== null && "Trigger line",
      places: protect.count + ignitions.marks.length > 0 && "Places",
    },
    hiddenLayers: arrival ? ["flames", "chance"] : [],
    thinned: [
      someMarked(ignitions, "ignitions"),
      protect.rows.length < protect.count && `Only the first ${amount(protect.rows.length)} protected places to be reached are shown.`,
    ],
    basis: "Ground with no arrival is only ground that this fire does not burn in this time. Heat, smoke and embers reach further.",
    tables: [{
      name: "Protected",
      about: "Each is reached with the fuel at it, or nearest to it.",
      note: "",
      rows: arrival ? protect.rows : [],
      sortedBy: 1,
      columns: [
        { name: "Place", value: (row) => row.name },
        { name: "The fire comes at", value: (row) => seconds(row.arrival), show: when },
      ],
    }].filter((table) => table.rows.length > 0),

    figures: (stop) => [
      ...(arrival ? [["Burnt so far", area(facts.burnt_area[stop])]] : []),
      [scenarios > 1 ? "Wind in the first scenario" : "Wind", windAt(stop)],
      ...(arrival && protect.rows.length === protect.count && protect.count > 0
        ? [["Protected places reached", `${amount(protect.rows.filter((row) => seconds(row.arrival) <= stops[stop]).length)} of ${amount(protect.count)}`]]
        : []),
    ],

    ground(pixels) {
      for (let i = 0; i < type.length; ++i) pixels[i] = type[i] === NODATA ? 0 : relief[shade[i]];
    },

    paint(pixels, stop, shown) {
      const [bare, later] = [pixel(facts.bare, facts.bare, 0, shown.basemap ? 0.4 : 1), pixel(LATER, LATER, 0, 0.7)];
      const fireAt = (time) => {
        if (time === NONE) return 0;
        return time > stops[stop] ? later : burnt[Math.min(255, Math.floor(256 * time / last))];
      };
      for (let i = 0; i < type.length; ++i) {
        const top = (shown.chance && odds[i]) || (shown.flames && flames[i]) || (shown.fire && !shown.chance ? fireAt(arrival[i]) : 0);
        pixels[i] = top || (type[i] === BARE ? bare : 0) || (type[i] === NODATA && shown.basemap ? VEIL : 0);
      }
      const line = pixel(facts.trigger_colour);
      if (shown.trigger) for (const at of triggerLine) pixels[at] = line;
    },

    overlay(pen, stop, shown) {
      const [speed, from] = facts.winds[stop];
      if (speed > 0 && scenarios < 2) pen.wind((facts.grid.north ?? 0) + (from + 180) * Math.PI / 180);
      if (!shown.places) return;
      for (const isReached of [false, true]) {
        const rows = protect.rows.filter((row) => (seconds(row.arrival) <= stops[stop]) === isReached);
        pen.dots(rows.map(({ cell }) => cell), isReached ? INK : "#fff", protect.count > 100 ? 2 : 5, isReached ? "#fff" : INK);
      }
      pen.rimmed(facts.ignition_lines, "#fff000", 2, INK);
      pen.diamonds(ignitions.marks, "#fff000", ignitions.marks.length > 100 ? 3 : 7);
    },

    describe(at) {
      if (type[at] === NODATA) return ["no data"];
      const fire = arrival && seconds(arrival[at]);
      return [
        Number.isFinite(fire) ? `burns at ${when(fire)}` : arrival && type[at] !== BARE && "not reached in this run",
        type[at] === BARE ? "does not burn" : `${facts.types[type[at]]} fire, up to ${amount(rate[at] / 10)} m/min with flames of ${amount(flame[at] / 10)} m`,
        chance?.[at] > 0 && `burns in ${amount(chance[at] / 10)}% of the scenarios`,
        lead && lead[at] !== NONE && `${when(lead[at])} from a protected place`,
      ].filter(Boolean);
    },
  };
}
