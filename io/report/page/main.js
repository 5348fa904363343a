// Ties a scene to the slider.

function showText(facts, scene) {
  document.title = byId("title").textContent = `${scene.title}: ${abridged(facts.subject, 60)}`;
  byId("lead").textContent = scene.lead;
  byId("slider-name").textContent = scene.slider.name;
  byId("command").textContent = facts.command;
  const item = (line) => element("li", {}, line.replace(/\S+/g, (word) => abridged(word, 60)));
  byId("assumptions").append(...facts.assumptions.map(item));
  byId("warnings").append(...[...facts.warnings, ...scene.warnings ?? []].map(item));
  byId("thinned").textContent = scene.thinned.filter(Boolean).join(" ");
  byId("basis").textContent = scene.basis;
  byId("control").hidden = byId("curve").hidden = Boolean(scene.isStill);
  drawLegend(scene.legend);
  const { crs, north } = facts.grid;
  byId("crs").textContent = `Coordinates: ${crs}`;
  byId("north").hidden = north === null;
  byId("north").style.rotate = `${north}rad`;
  const { step } = facts.grid;
  byId("coarse").hidden = step === 1;
  byId("coarse").textContent = `The picture is coarser than the data: it shows ${scene.pixelShows ?? "one cell"} of every ${step} × ${step}. The figures, the curve and the tables are exact.`;
}

/** The button plays the slider from its start, or on from where it was paused. */
function addPlayer(slider, choose) {
  const button = Object.assign(byId("play"), { hidden: false });
  let [timer, pausedAt] = [null, null];
  const pause = () => {
    clearInterval(timer);
    [timer, pausedAt, button.textContent] = [null, slider.value, "Play"];
  };
  button.onclick = () => {
    if (timer) return pause();
    button.textContent = "Pause";
    if (slider.value !== pausedAt || slider.value === slider.max) choose(0);
    timer = setInterval(() => {
      choose(slider.valueAsNumber + 1);
      if (slider.value === slider.max) pause();
    }, 200);
  };
}

async function start() {
  const [facts, layers, basemap] = await readData();
  const scene = { flood: floodScene, escape: escapeScene, drainage: drainageScene, inundation: inundationScene, wildfire: wildfireScene }[facts.kind](facts, layers, Boolean(basemap));
  const slider = Object.assign(byId("slider"), { max: facts.stops.length - 1, value: facts.start });
  showText(facts, scene);
  document.querySelector("main").hidden = false;

  const shown = drawSwitches({ basemap: basemap && "Basemap", ...scene.layers }, scene.hiddenLayers ?? [], () => slider.oninput());
  const map = new MapView(facts.grid, {
    ground: scene.ground,
    basemap: () => (shown.basemap ? basemap : null),
    overlay: (pen) => scene.overlay(pen, slider.valueAsNumber, shown),
    describe: (at, place, reach) => scene.describe(at, slider.valueAsNumber, place, reach),
    isRoad: scene.isRoad,
  });
  const choose = (stop) => {
    slider.value = stop;
    slider.oninput();
  };
  const newFigure = () => (scene.hasCurvesAside ? byId("curve").parentNode : byId("curves")).appendChild(byId("another-curve").content.firstChild.cloneNode(true));
  if (scene.plays) addPlayer(slider, choose);
  const followers = [
    drawChart(byId("curve"), scene.chart, choose),
    ...(scene.curves ?? []).map((curve) => drawChart(newFigure(), curve, choose)),
    ...scene.tables.map((table) => drawTable(table, (row) => map.visit(row.cell, table.covers?.(row)))),
  ];
  slider.oninput = () => {
    const stop = slider.valueAsNumber;
    byId("slider-value").value = scene.slider.show(stop);
    slider.setAttribute("aria-valuetext", scene.slider.show(stop));
    byId("figures").replaceChildren(...scene.figures(stop).map(
      ([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value)),
    ));
    scene.paint(map.pixels, stop, shown);
    map.repaint();
    for (const follow of followers) follow(stop);
  };
  slider.oninput();
}

start().catch((error) => {
  byId("lead").textContent = `This report could not be opened. It may be damaged, or the browser may be from before 2023. (${error})`;
});
