import { byId, rem } from "./dom.js";
import { brief } from "./labels.js";

/** @typedef {{ cell: Span, guess: number, waiting: Span[] }} Focus */

/** The table's picture: row l and column r hold C(l, r). */
export class Grid {
  /** @param {import("./problem.js").Problem} problem */
  constructor(problem) {
    this.problem = problem;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("grid"));
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.backdrop = document.createElement("canvas"); // The filled cells, which change less often.
    this.drawn = 0;
    this.left = this.top = this.side = this.font = this.widestName = 0;
    /** @type {string[]} */
    this.names = [];
    /** @type {Record<string, string>} */
    this.colours = {};
  }

  /** Fit the width and the colour scheme, and forget what was drawn. */
  layOut() {
    const { problem, canvas } = this;
    const style = getComputedStyle(canvas);
    for (const name of [
      "paper",
      "panel",
      "ink",
      "soft",
      "heat",
      "blue",
      "orange",
      "pale-blue",
      "pale-orange",
    ]) {
      this.colours[name] = style.getPropertyValue(`--${name}`);
    }
    const width = canvas.clientWidth;
    this.pen.font = `700 ${0.75 * rem()}px system-ui, sans-serif`;
    this.names = brief(problem.names.slice(0, problem.count), 12);
    this.widestName = Math.max(...this.names.map((name) => this.pen.measureText(name).width));
    this.left = this.widestName + 8;
    this.top = 1.5 * rem();
    this.side = Math.min((width - this.left - 4) / problem.count, 5 * rem());
    const digits = Math.max(this.figure({ lo: 0, hi: problem.count }).length, 2);
    this.font = Math.min((1.55 * this.side) / digits, 0.5 * this.side, 1.1 * rem());
    for (const each of [canvas, this.backdrop]) {
      each.width = Math.max(width * devicePixelRatio, 1);
      each.height = Math.max((this.top + this.side * problem.count + 4) * devicePixelRatio, 1);
      each.getContext("2d")?.scale(devicePixelRatio, devicePixelRatio);
    }
    this.drawn = Number.POSITIVE_INFINITY;
  }

  /** A mean gets three digits here, and more once its cell is picked. @param {Span} cell */
  figure(cell) {
    const text = this.problem.score(this.problem.cost(cell), cell);
    const number = Number(text.replace("~", ""));
    if (!this.problem.byMean || text.length < 5) return text;
    return `~${number < 1000 ? Number(number.toPrecision(3)) : Math.round(number)}`;
  }

  get showsNumbers() {
    return this.font >= 7;
  }

  /** @param {MouseEvent} event @returns {Span | null} */
  cellAt(event) {
    const lo = Math.floor((event.offsetY - this.top) / this.side);
    const hi = Math.floor((event.offsetX - this.left) / this.side) + 1;
    return lo >= 0 && lo < hi && hi <= this.problem.count ? { lo, hi } : null;
  }

  /** @param {Span} cell @param {number} grown Pixels added on each side. @returns {[number, number, number, number]} */
  box({ lo, hi }, grown) {
    const side = this.side + 2 * grown;
    return [
      this.left + (hi - 1) * this.side - grown,
      this.top + lo * this.side - grown,
      side,
      side,
    ];
  }

  /** @param {Span[]} order @param {number} filled @param {Focus} focus */
  draw(order, filled, { cell, guess, waiting }) {
    const { pen, colours, problem, canvas } = this;
    this.fill(order, filled);
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(
      this.backdrop,
      0,
      0,
      canvas.width / devicePixelRatio,
      canvas.height / devicePixelRatio,
    );
    this.label(cell);
    pen.fillStyle = colours.soft;
    for (const each of waiting) pen.fillRect(...this.box(each, -0.38 * this.side));
    for (const answer of problem.answers(guess, cell).filter(({ lo, hi }) => lo < hi)) {
      const lower = answer.side === "lower";
      const colour = lower ? "blue" : "orange";
      this.light(answer, cell, colours[colour], colours[`pale-${colour}`], lower ? [] : [4, 2]);
    }
    this.light(cell, cell, colours.ink, colours.paper, []);
  }

  /** @param {Span[]} order @param {number} filled */
  fill(order, filled) {
    const { problem, colours, backdrop } = this;
    const pen = /** @type {CanvasRenderingContext2D} */ (backdrop.getContext("2d"));
    const gap = this.side > 8 ? -0.5 : 0.25;
    if (filled < this.drawn) {
      pen.clearRect(0, 0, backdrop.width, backdrop.height);
      pen.fillStyle = colours.panel;
      for (const cell of order) pen.fillRect(...this.box(cell, gap));
      this.drawn = 0;
    }
    const cells = order.slice(this.drawn, filled);
    pen.fillStyle = colours.heat;
    for (const cell of cells) {
      pen.globalAlpha = 0.12 + (this.showsNumbers ? 0.42 : 0.8) * problem.heat(cell);
      pen.fillRect(...this.box(cell, Math.min(gap, 0)));
    }
    pen.globalAlpha = 1;
    this.write(pen, cells, 400);
    this.drawn = filled;
  }

  /** @param {CanvasRenderingContext2D} pen @param {Span[]} cells @param {number} weight */
  write(pen, cells, weight) {
    if (!this.showsNumbers) return;
    pen.font = `${weight} ${this.font}px system-ui, sans-serif`;
    pen.fillStyle = this.colours.ink;
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    for (const cell of cells) {
      const [x, y, side] = this.box(cell, 0);
      pen.fillText(this.figure(cell), x + side / 2, y + side / 2 + 1, side - 2);
    }
  }

  /** Mark a cell, and join it to the one that reads it. @param {Span} cell @param {Span} reader @param {string} colour @param {string} inside @param {number[]} dashes */
  light(cell, reader, colour, inside, dashes) {
    const { pen, side } = this;
    const box = this.box(cell, Math.max((9 - side) / 2, 0));
    pen.strokeStyle = colour;
    pen.lineWidth = 2;
    pen.setLineDash(dashes);
    if (!this.showsNumbers) {
      const [[x, y], [toX, toY]] = [this.box(cell, -side / 2), this.box(reader, -side / 2)];
      pen.stroke(new Path2D(`M${x} ${y}L${toX} ${toY}`));
    }
    pen.fillStyle = inside;
    pen.fillRect(...box);
    pen.strokeRect(...box);
    this.write(pen, [cell], 700);
  }

  /** Name as many rows and columns as have room, and always those of the cell. @param {Span} cell */
  label(cell) {
    const { pen, names, side, colours } = this;
    const size = Math.min(0.75 * rem(), Math.max(0.6 * side, 0.62 * rem()));
    const wide = (this.widestName * size) / (0.75 * rem()) + 4;
    pen.textBaseline = "middle";
    for (const across of [true, false]) {
      const [room, own] = across ? [wide, cell.hi - 1] : [size + 1, cell.lo];
      const stride = [1, 2, 5, 10, 20, 50].find((each) => each * side >= room) ?? 100;
      pen.textAlign = across ? "center" : "right";
      names.forEach((name, at) => {
        if (at !== own && ((at + 1) % stride || Math.abs(at - own) * side < room)) return;
        pen.font = `${at === own ? 700 : 400} ${size}px system-ui, sans-serif`;
        pen.fillStyle = at === own ? colours.ink : colours.soft;
        const middle = (at + 0.5) * side;
        const x = Math.min(
          this.left + middle,
          this.canvas.clientWidth - pen.measureText(name).width / 2,
        );
        if (across) pen.fillText(name, x, this.top / 2);
        else
          pen.fillText(
            name,
            this.left - 6,
            Math.min(this.top + middle, this.canvas.clientHeight - size / 2),
          );
      });
    }
  }
}
