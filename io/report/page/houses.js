/** The flood report's buildings, worst first, as flood_marks.cpp packed them. */
class Houses {
  /** By the millimetres of water against one that is reached. */
  static REACHED = [
    { from: 0, colour: "#f59e0b", name: "reached, under 0.3 m" },
    { from: 300, colour: "#e02d1b", name: "reached, 0.3–1 m" },
    { from: 1000, colour: "#70071c", name: "reached, over 1 m" },
  ];
  static PASSED = "#f08cf0";
  static DAMP = "#fbefa8";
  static CLEAR = "#ffffff";

  constructor({ buildings, stops }, layers) {
    this.facts = buildings;
    this.stops = stops.length;
    this.layers = layers;
    this.all = footprintsOf(buildings, layers).map((house, index) => {
      const onset = layers.house_onset[index];
      return { ...house, onset: onset === NONE ? Infinity : onset / 1000 }; // below 0 if the sea reaches it
    });
    this.leftOut = buildings.count - this.all.length;
    this.exposedLeftOut = Math.max(0, buildings.exposed - this.all.length);
  }

  depth({ index }, stop) {
    return this.layers.house_depth[index * this.stops + stop];
  }

  flow({ index }, stop) {
    return volumeOf(this.layers.house_flow[index * this.stops + stop]);
  }

  isReached({ index }, stop) {
    return this.layers.house_first[index] <= stop;
  }

  isOnlyPassed(house, stop) {
    return !this.isReached(house, stop) && this.flow(house, stop) >= this.facts.large_flow;
  }

  colour(house, stop) {
    if (this.isReached(house, stop)) return gradeOf(Houses.REACHED, this.depth(house, stop)).colour;
    if (this.isOnlyPassed(house, stop)) return Houses.PASSED;
    return this.depth(house, stop) > 0 ? Houses.DAMP : Houses.CLEAR;
  }

  get legend() {
    return [
      ...Houses.REACHED,
      { colour: Houses.PASSED, name: `not reached, but ${amount(this.facts.large_flow)} m³ or more flows past` },
      { colour: Houses.DAMP, name: "water beside it, not deep enough to reach it" },
      { colour: Houses.CLEAR, name: "none of these" },
    ];
  }

  /** The worst go on top. Those too small to see are enlarged and ringed, if there is room not to hide the water. */
  draw(pen, stop) {
    const seen = this.all.filter(({ bounds }) => pen.sees(bounds)).reverse();
    const colours = seen.map((house) => this.colour(house, stop));
    const order = [Houses.CLEAR, Houses.DAMP, Houses.PASSED, ...Houses.REACHED.map(({ colour }) => colour)];
    const groups = order.map((colour) => seen.filter((_, i) => colours[i] === colour));
    const small = groups.map((houses, rank) => (rank < 2 ? [] : houses.filter(({ bounds }) => pen.sizeOf(bounds) < 7)));
    const room = pen.area / small.flat().length;
    order.forEach((colour, rank) => {
      pen.footprints(groups[rank], colour, rank < 2 || room < 100 ? 1 : 3);
      if (room >= 2500) pen.circles(small[rank].map(({ bounds }) => bounds), colour);
    });
  }

  describe(house, stop) {
    const depth = this.depth(house, stop);
    let onset = house.onset < 0 ? "reached by the sea" : `reached past ${amount(house.onset)} mm of rain`;
    if (house.onset === Infinity) onset = "no pond reaches it";
    return [
      abridged(house.label, 40) || `building ${house.number}`,
      depth > 0 ? `water against it ${amount(depth / 1000)} m` : "no water stands against it",
      onset,
      `${amount(this.flow(house, stop))} m³ flows past it`,
    ];
  }

  get table() {
    const { rows, count } = this.facts;
    const onset = (value) => (value < 0 ? "0 (sea)" : Number.isFinite(value) ? amount(value) : "by no pond");
    const results = [
      { name: "Reached at, mm", value: (row) => row.onset, show: onset },
      { name: "Water against it now, m", value: (row, stop) => this.depth(row, stop) / 1000, show: amount },
      { name: "Flows past it now, m³", value: (row, stop) => this.flow(row, stop), show: amount },
    ];
    return {
      name: "Buildings",
      about: "Running water can flood a building that no pond reaches. Its depth is not worked out, so see how much flows past.",
      note: listing(rows, count, "worst", "buildings.csv"),
      rows: this.all.slice(0, rows.length),
      sortedBy: 1,
      columns: withLabel(this.facts, results),
    };
  }
}
