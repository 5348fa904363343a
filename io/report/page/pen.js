const INK = "#1f2429";

/** Draws over the map, at cells. Its marks keep their size at any zoom. */
class Pen {
  /** `origin` is where the grid's corner is on the screen, and `scale` a cell's size there. */
  constructor(context, origin, scale) {
    Object.assign(this, { context, origin, scale, taken: [] });
    const { clientWidth, clientHeight } = context.canvas;
    this.area = clientWidth * clientHeight;
    const corner = (x, y) => [x, y, x, y].map((at, i) => (at - origin[i % 2]) / scale[i % 2]);
    this.view = joined(corner(-10, -10), corner(clientWidth + 10, clientHeight + 10));
    context.lineJoin = context.lineCap = "round";
  }

  /** Of a cell's middle. */
  toScreen([column, row]) {
    return [this.origin[0] + (column + 0.5) * this.scale[0], this.origin[1] + (row + 0.5) * this.scale[1]];
  }

  sees(box) {
    return box[0] < this.view[2] && box[2] > this.view[0] && box[1] < this.view[3] && box[3] > this.view[1];
  }

  /** A box's longer side, on the screen. */
  sizeOf([left, top, right, bottom]) {
    return Math.max((right - left) * this.scale[0], (bottom - top) * Math.abs(this.scale[1]));
  }

  /** On whole pixels, so that boxes meet with no seam. */
  box([left, top, right, bottom], rim, least = 0) {
    const [x, y] = this.toScreen([left - 0.5, (this.scale[1] > 0 ? top : bottom) - 0.5]);
    const snap = (at) => Math.round(at * devicePixelRatio) / devicePixelRatio;
    const width = Math.max(least, snap(x + (right - left) * this.scale[0]) - snap(x));
    const height = Math.max(least, snap(y + (bottom - top) * Math.abs(this.scale[1])) - snap(y));
    this.context.fillRect(snap(x) - rim, snap(y) - rim, width + 2 * rim, height + 2 * rim);
  }

  /** Each has its `boxes` and their `bounds`, and is at least `least` pixels across. */
  footprints(buildings, colour, least) {
    for (const { boxes, bounds } of buildings) {
      const size = this.sizeOf(bounds);
      const parts = size < 4 ? [bounds] : boxes;
      this.context.fillStyle = INK;
      if (size >= 2) for (const part of parts) this.box(part, size < 4 ? 0.5 : 1, size < 4 ? least : 0);
      this.context.fillStyle = colour;
      for (const part of parts) this.box(part, 0, size < 4 ? least : 0);
    }
  }

  /** Round the middle of each box. */
  circles(boxes, colour) {
    for (const [left, top, right, bottom] of boxes) {
      this.context.beginPath();
      this.context.arc(...this.toScreen([(left + right - 1) / 2, (top + bottom - 1) / 2]), 6.5, 0, 2 * Math.PI);
      this.stroke(INK, 3);
      this.stroke(colour, 2);
    }
  }

  stroke(colour, width) {
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width }).stroke();
  }

  /** `shape(x, y)` traces one mark. */
  marks(cells, colour, rim, shape) {
    const { context } = this;
    context.fillStyle = colour;
    for (const cell of cells) {
      context.beginPath();
      shape(...this.toScreen(cell));
      context.closePath();
      context.fill();
      this.stroke(rim, cells.length > 300 ? 0.5 : 1.5);
    }
  }

  dots(cells, colour, radius, rim = INK) {
    this.marks(cells, colour, rim, (x, y) => this.context.arc(x, y, radius, 0, 2 * Math.PI));
  }

  /** Dots whose rims all lie beneath, so that a throng of them keeps its colour. */
  crowd(cells, colour, radius, rim) {
    for (const [fill, reach] of [[rim, radius + (radius < 3 ? 0.5 : 1)], [colour, radius]]) {
      this.context.fillStyle = fill;
      for (const cell of cells) {
        this.context.beginPath();
        this.context.arc(...this.toScreen(cell), reach, 0, 2 * Math.PI);
        this.context.fill();
      }
    }
  }

  /** Labels keep clear of them, if they are few. */
  diamonds(cells, colour, radius) {
    if (cells.length <= 100) this.taken.push(...cells.map((cell) => this.toScreen(cell)).map(([x, y]) => [x - radius, y - radius, x + radius, y + radius]));
    this.marks(cells, colour, INK, (x, y) => {
      for (const [right, down] of [[1, 0], [0, 1], [-1, 0], [0, -1]]) {
        this.context.lineTo(x + right * radius, y + down * radius);
      }
    });
  }

  lines(lines, colour, width) {
    for (const line of lines) {
      this.context.beginPath();
      for (const cell of line) this.context.lineTo(...this.toScreen(cell));
      this.stroke(colour, width);
    }
  }

  /** A line of that width through touching pixels, each `step` cells across. It is one shape, so it may be sheer. */
  band(cells, colour, width, step) {
    const side = Math.max(width, step * this.scale[0] * width / 6);
    this.context.beginPath();
    for (const cell of cells.filter(([x, y]) => this.sees([x - step, y - step, x + step, y + step]))) {
      const [x, y] = this.toScreen(cell);
      this.context.rect(x - side / 2, y - side / 2, side, side);
    }
    Object.assign(this.context, { fillStyle: colour }).fill();
  }

  /** Lines with a rim, to stand out on any ground. */
  rimmed(lines, colour, width, rim) {
    this.context.beginPath();
    for (const [first, ...rest] of lines) {
      this.context.moveTo(...this.toScreen(first));
      for (const cell of rest) this.context.lineTo(...this.toScreen(cell));
    }
    this.stroke(rim, width + 2.5);
    this.stroke(colour, width);
  }

  /** Beside a cell that is in view, where it is whole and clear of earlier labels and diamonds; or else not at all. */
  label(cell, name) {
    const { context } = this;
    const { clientWidth, clientHeight } = context.canvas;
    const [x, y] = this.toScreen(cell);
    if (x < 0 || y < 0 || x > clientWidth || y > clientHeight) return;
    Object.assign(context, { font: "600 13px system-ui, sans-serif", strokeStyle: "#fff", lineWidth: 4, fillStyle: INK });
    let text = name;
    const widest = Math.min(220, clientWidth / 2 - 16);
    for (let most = 40; most > 3 && context.measureText(text).width > widest; --most) text = abridged(name, most);
    const { width } = context.measureText(text);
    const lefts = x > clientWidth * 0.7 ? [x - 12 - width, x + 12] : [x + 12, x - 12 - width];
    const box = [0, 18, -18].flatMap((down) => lefts.map((left) => [left, y + down - 8, left + width, y + down + 8])).find(
      ([left, top, right, bottom]) => left >= 0 && top >= 0 && right <= clientWidth && bottom <= clientHeight
        && !this.taken.some((other) => left < other[2] + 2 && right > other[0] - 2 && top < other[3] && bottom > other[1]),
    );
    if (!box) return;
    this.taken.push(box);
    context.strokeText(text, box[0], box[1] + 12);
    context.fillText(text, box[0], box[1] + 12);
  }

  /** An arrow in the top left corner, turned clockwise from the top. */
  wind(radians) {
    const { context } = this;
    context.save();
    context.translate(40, 40);
    context.rotate(radians);
    context.beginPath();
    for (const [x, y] of [[0, 22], [0, -22], [-8, -10], [0, -22], [8, -10]]) context.lineTo(x, y);
    this.stroke("#fff", 7);
    this.stroke(INK, 3);
    context.restore();
    this.label([0, 1].map((i) => ([12, 76][i] - this.origin[i]) / this.scale[i] - 0.5), "wind");
  }

  ring(cell) {
    this.context.beginPath();
    this.context.arc(...this.toScreen(cell), 13, 0, 2 * Math.PI);
    this.stroke("#fff", 6);
    this.stroke(INK, 2.5);
  }
}

/** What to tell the reader if only some of the places have marks. */
const someMarked = ({ every }, places) => every > 1 && `Only one in ${every} of the ${places} is marked.`;
