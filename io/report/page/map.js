/** The map that pans and zooms. Places on it are [column, row], in the data's cells. */
class MapView {
  /** `scene` has `overlay(pen)`, which draws over the picture, and `describe(pixel)`. */
  constructor(grid, scene) {
    this.grid = grid;
    this.scene = scene;
    this.canvas = byId("map");
    const [width, height] = [grid.columns, grid.rows].map((cells) => Math.ceil(cells / grid.step));
    this.picture = element("canvas", { width, height });
    this.image = new ImageData(width, height);
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.stretch = (grid.south_up ? -1 : 1) * grid.cell_height / grid.cell_width;
    this.centre = [grid.columns / 2, grid.rows / 2];
    this.zoom = 1;
    this.canvas.style.aspectRatio = grid.columns / grid.rows / Math.abs(this.stretch);
    this.listenToPointers();
    this.listenToKeys();
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  /** Screen pixels across a cell, when the whole map shows with room for marks on its edge. */
  get fit() {
    const { clientWidth, clientHeight } = this.canvas;
    return Math.min((clientWidth - 24) / this.grid.columns, (clientHeight - 24) / this.grid.rows / Math.abs(this.stretch));
  }

  /** Takes the pixels as they now are. */
  repaint() {
    this.picture.getContext("2d").putImageData(this.image, 0, 0);
    this.draw();
    if (this.pointed) this.point(this.pointed);
  }

  draw() {
    const { canvas, grid } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    const scale = this.fit * this.zoom;
    const toScreen = (column, row) => [
      width / 2 + (column - this.centre[0]) * scale,
      height / 2 + (row - this.centre[1]) * scale * this.stretch,
    ];
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.save();
    context.transform(scale, 0, 0, scale * this.stretch, ...toScreen(0, 0));
    context.imageSmoothingEnabled = scale * grid.step < 2;
    context.imageSmoothingQuality = "high";
    context.drawImage(this.picture, 0, 0, grid.columns / grid.step, grid.rows / grid.step, 0, 0, grid.columns, grid.rows);
    context.restore();

    const pen = new Pen(context, ([column, row]) => toScreen(column + 0.5, row + 0.5));
    this.scene.overlay(pen);
    if (this.marked) pen.ring(this.marked);

    const metres = roundBelow(130 * grid.cell_width / scale);
    byId("scale").style.width = `${metres * scale / grid.cell_width}px`;
    byId("scale").textContent = metres < 1000 ? `${amount(metres)} m` : `${amount(metres / 1000)} km`;
  }

  placeAt(x, y) {
    const box = this.canvas.getBoundingClientRect();
    const scale = this.fit * this.zoom;
    return [
      this.centre[0] + (x - box.left - box.width / 2) / scale,
      this.centre[1] + (y - box.top - box.height / 2) / (scale * this.stretch),
    ];
  }

  /** Shows the values at a place. */
  point(place) {
    const { columns, rows, step, transform } = this.grid;
    const [column, row] = place.map(Math.floor);
    if (column < 0 || row < 0 || column >= columns || row >= rows) return;
    this.pointed = place;
    let where = `column ${column}, row ${row}`;
    if (transform) {
      const digits = Math.max(0, 1 - Math.floor(Math.log10(Math.hypot(transform[1], transform[4]))));
      where = [0, 3]
        .map((i) => (transform[i] + transform[i + 1] * (column + 0.5) + transform[i + 2] * (row + 0.5)).toFixed(digits))
        .join(", ");
    }
    const values = this.scene.describe(Math.floor(row / step) * this.image.width + Math.floor(column / step));
    byId("readout").textContent = [`${step > 1 ? "Near" : "At"} ${where}`, ...values].join(" · ");
  }

  /** Moves by screen pixels, and zooms by a factor about a place. */
  move(right, down, factor = 1, about = this.centre) {
    const scale = this.fit * this.zoom;
    const zoom = Math.max(1, Math.min(this.zoom * factor, 64 / this.fit));
    const shift = [right / scale, down / (scale * this.stretch)];
    this.centre = [this.grid.columns, this.grid.rows].map((cells, i) => {
      const at = about[i] + (this.centre[i] + shift[i] - about[i]) * this.zoom / zoom;
      return Math.max(0, Math.min(at, cells - 0.5));
    });
    this.zoom = zoom;
    this.draw();
  }

  showAll() {
    this.centre = [this.grid.columns / 2, this.grid.rows / 2];
    this.move(0, 0, 0);
  }

  /** Goes to a cell, with room for something `metres` across. */
  visit(cell, metres = 0) {
    const cells = Math.max(60 * this.grid.step, 3 * metres / this.grid.cell_width);
    this.marked = cell;
    this.centre = cell.map((at) => at + 0.5);
    this.move(0, 0, this.canvas.clientHeight / cells / this.fit / this.zoom);
    this.point(this.centre);
    this.canvas.focus({ preventScroll: true });
    this.canvas.closest("section").scrollIntoView({ block: "nearest" });
  }

  listenToPointers() {
    const { canvas } = this;
    const held = new Map();
    const under = (event) => this.placeAt(event.clientX, event.clientY);
    const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      held.set(event.pointerId, event);
      this.point(under(event));
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => held.delete(event.pointerId);
    canvas.onpointermove = (event) => {
      const last = held.get(event.pointerId);
      if (!last) return this.point(under(event));
      const other = [...held.values()].find((finger) => finger !== last);
      if (other) this.move(0, 0, (apart(event, other) + 1) / (apart(last, other) + 1), under(other));
      else this.move(last.clientX - event.clientX, last.clientY - event.clientY);
      held.set(event.pointerId, event);
    };
    canvas.ondblclick = (event) => this.move(0, 0, 2, under(event));
    canvas.addEventListener("wheel", (event) => {
      if (event.deltaY > 0 && this.zoom === 1) return; // let the page scroll
      event.preventDefault();
      this.move(0, 0, 2 ** (-event.deltaY / 300), under(event));
    }, { passive: false });
    byId("zoom-in").onclick = () => this.move(0, 0, 2);
    byId("zoom-out").onclick = () => this.move(0, 0, 0.5);
    byId("zoom-all").onclick = () => this.showAll();
  }

  listenToKeys() {
    const moves = {
      ArrowLeft: [-30, 0], ArrowRight: [30, 0], ArrowUp: [0, -30], ArrowDown: [0, 30],
      "+": [0, 0, 2], "=": [0, 0, 2], "-": [0, 0, 0.5],
    };
    this.canvas.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "0") this.showAll();
      else if (event.key in moves) this.move(...moves[event.key]);
      else return;
      event.preventDefault();
      this.marked = this.centre.map(Math.floor);
      this.draw();
      this.point(this.centre);
    };
  }
}
