const INK = "#1f2429";

/** Draws over the map, at cells. Its marks keep their size at any zoom. */
class Pen {
  constructor(context, toScreen) {
    this.context = context;
    this.toScreen = toScreen;
    context.lineJoin = context.lineCap = "round";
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

  diamonds(cells, colour, radius) {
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

  label(cell, text) {
    const { context } = this;
    const [x, y] = this.toScreen(cell);
    const onLeft = x > context.canvas.clientWidth * 0.7;
    Object.assign(context, { font: "600 13px system-ui, sans-serif", strokeStyle: "#fff", lineWidth: 4, fillStyle: INK });
    context.textAlign = onLeft ? "right" : "left";
    const at = [x + (onLeft ? -12 : 12), y + 4];
    context.strokeText(text, ...at);
    context.fillText(text, ...at);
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
