import { byId, chosen, clamp, enable, html, onSlide, slider } from "./dom.js";
import { Grid } from "./grid.js";
import { share } from "./money.js";

const SLOWEST_STEP = 400; // Milliseconds.
const WHOLE_RUN = 15000;

/**
 * The cells in the order that the code beside the table finishes them. The recursion first tries
 * its lowest guess, and so solves everything above that before it goes along its own row.
 * @param {number} count @param {boolean} recursive
 */
function fillingOrder(count, recursive) {
  /** @type {Span[]} */
  const order = [];
  for (let outer = 1; outer <= count; outer++) {
    for (let inner = 0; inner < (recursive ? outer : count - outer + 1); inner++) {
      const lo = recursive ? count - outer : inner;
      order.push({ lo, hi: lo + (recursive ? inner + 1 : outer) });
    }
  }
  return order;
}

/** The filling of the table, and the guesses behind one cell. */
export class Table {
  /** @param {import("./problem.js").Problem} problem */
  constructor(problem) {
    this.problem = problem;
    this.grid = new Grid(problem);
    /** @type {Span[]} */
    this.order = [];
    this.filled = this.guess = this.frame = 0;
    this.pinned = -1; // The guess that was chosen for the picked cell.
    this.cell = this.picked = { lo: 0, hi: 1 };
    const { canvas } = this.grid;
    canvas.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "touch") this.point(this.grid.cellAt(event));
    });
    canvas.addEventListener("pointerleave", () => this.point(null));
    canvas.addEventListener("click", (event) => this.pick(this.grid.cellAt(event)));
    canvas.addEventListener("keydown", (event) => this.cellKey(event));
    byId("guesses").addEventListener("keydown", (event) => this.guessKey(event));
    byId("order").addEventListener("change", () => this.reset(this.filled));
    byId("run").addEventListener("click", () =>
      this.frame ? this.stopAt(this.filled) : this.run(),
    );
    byId("back").addEventListener("click", () => this.stopAt(this.filled - 1));
    byId("step").addEventListener("click", () =>
      this.stopAt((this.filled % this.order.length) + 1),
    );
    onSlide("filled", (filled) => this.stopAt(filled));
    byId("meaning").textContent = problem.byMean
      ? "C(l, r) is the least that l to r costs on average. A guess costs, for each answer, its chance times its price and the side that it leaves. Pick any cell."
      : "C(l, r) is the least money that is enough for l to r. A guess costs its price plus the costlier side that it leaves. Pick any cell.";
  }

  get recursive() {
    return chosen("order") === "recursion";
  }

  reset(filled = Number.POSITIVE_INFINITY) {
    const names = this.problem.names.slice(0, this.problem.count);
    const longest = Math.max(...names.map((name) => name.length));
    byId("guesses").style.setProperty("--name", `min(${longest + 1}ch, 38%)`);
    this.order = fillingOrder(this.problem.count, this.recursive);
    slider("filled").max = String(this.order.length);
    this.grid.layOut();
    this.stopAt(filled);
  }

  redraw() {
    this.grid.layOut();
    this.showGuess(this.guess, true);
  }

  /** @param {number} filled */
  stopAt(filled) {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.fillTo(filled);
  }

  run() {
    const total = this.order.length;
    const [first, began] = [this.filled < total ? this.filled : 1, performance.now()];
    const step = () => {
      const filled =
        first + Math.floor((performance.now() - began) / Math.min(SLOWEST_STEP, WHOLE_RUN / total));
      const starting = !this.frame;
      this.frame = filled < total ? requestAnimationFrame(step) : 0;
      if (starting || filled !== this.filled) this.fillTo(filled);
    };
    step();
  }

  /** @param {number} filled */
  fillTo(filled) {
    this.filled = clamp(filled, 1, this.order.length);
    slider("filled").value = String(this.filled);
    byId("run").textContent = this.frame ? "Pause" : "Run";
    byId("cell").setAttribute("aria-live", this.frame ? "off" : "polite");
    enable(byId("back"), this.filled > 1);
    this.picked = this.order[this.filled - 1];
    this.pinned = -1;
    this.showCell(this.picked);
  }

  /** @param {Span} cell */
  turnOf({ lo, hi }) {
    return this.order.findIndex((each) => each.lo === lo && each.hi === hi) + 1;
  }

  /** @param {Span | null} cell */
  point(cell) {
    const shown = cell && !this.frame && this.turnOf(cell) <= this.filled ? cell : this.picked;
    if (shown.lo !== this.cell.lo || shown.hi !== this.cell.hi) this.showCell(shown);
  }

  /** An empty cell is filled first, with all that come before it. @param {Span | null} cell */
  pick(cell) {
    if (!cell) return;
    this.stopAt(Math.max(this.filled, this.turnOf(cell)));
    this.picked = cell;
    this.showCell(cell);
  }

  /** @param {KeyboardEvent} event */
  cellKey(event) {
    const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[
      event.key
    ];
    if (!step) return;
    event.preventDefault();
    const [lo, hi] = [this.picked.lo + step[0], this.picked.hi + step[1]];
    if (lo >= 0 && lo < hi && hi <= this.problem.count) this.pick({ lo, hi });
  }

  /** @param {KeyboardEvent} event */
  guessKey(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    this.pin(clamp(this.guess + step, this.cell.lo, this.cell.hi - 1), true);
  }

  /** @param {number} x @param {boolean} scroll */
  pin(x, scroll) {
    this.picked = this.cell;
    this.pinned = x;
    this.showGuess(x, scroll);
  }

  /** @param {Span} cell */
  showCell(cell) {
    const { problem } = this;
    const { lo, hi } = cell;
    this.cell = cell;
    byId("cell").textContent =
      `C(${problem.names[lo]}, ${problem.names[hi - 1]}) = ${problem.score(problem.cost(cell), cell)}`;
    const risks = Array.from({ length: hi - lo }, (_, place) => problem.risk(lo + place, cell));
    const most = risks.reduce((a, b) => (a > b ? a : b));
    byId("guesses").replaceChildren(
      ...risks.map((risk, place) => this.row(lo + place, risk, most)),
    );
    this.showCode();
    const isPicked = lo === this.picked.lo && hi === this.picked.hi;
    this.showGuess(isPicked && this.pinned >= 0 ? this.pinned : problem.best(cell), true);
  }

  /** @param {number} x @param {bigint} risk @param {bigint} most */
  row(x, risk, most) {
    const { problem, cell } = this;
    const best = risk === problem.cost(cell);
    const row = html(
      "div",
      { id: `guess-${x}`, class: best ? "guess best" : "guess", role: "option" },
      html("span", {}, x === problem.best(cell) ? "★" : best ? "☆" : ""),
      html("span", {}, problem.names[x]),
      html("span", {}, ...this.sum(x, risk), " = ", html("b", {}, problem.score(risk, cell))),
      html("i", { style: `width: ${97 * share(risk, most)}%` }),
    );
    row.addEventListener("pointermove", () => {
      if (x !== this.guess && this.pinned < 0) this.showGuess(x, false);
    });
    row.addEventListener("click", () => this.pin(x, false));
    return row;
  }

  /** How a guess comes to its cost. @param {number} x @param {bigint} risk @returns {(Node | string)[]} */
  sum(x, risk) {
    const { problem, cell } = this;
    const answers = problem.answers(x, cell);
    if (answers.length === 1) return ["the hit"];
    if (problem.byMean) return this.average(answers);
    /** @type {(side: Side, rest: bigint, costlier: boolean) => HTMLElement} */
    const read = (side, rest, costlier) => this.side(side, problem.money.text(rest), costlier);
    const price = problem.prices.lower[x];
    const [below, above] = [
      problem.cost({ lo: cell.lo, hi: x }),
      problem.cost({ lo: x + 1, hi: cell.hi }),
    ];
    if (price === problem.prices.higher[x] && risk === price + (below > above ? below : above)) {
      const [lower, higher] = [
        read("lower", below, below >= above),
        read("higher", above, above >= below),
      ];
      return [`${problem.money.text(price)} + max(`, lower, ", ", higher, ")"];
    }
    const terms = answers
      .filter((answer) => answer.side !== "hit" || answer.price)
      .flatMap(({ side, price, rest }) =>
        side === "hit"
          ? [", ", `hit ${problem.money.text(price)}`]
          : [", ", `${problem.money.text(price)} + `, read(side, rest, price + rest === risk)],
      );
    return ["max(", ...terms.slice(1), ")"];
  }

  /** The cost of one side. Which one passes is not plain from their order. @param {Side} side @param {string} cost @param {boolean} costlier */
  side(side, cost, costlier) {
    const { threshold, words } = this.problem.data;
    const word = threshold ? html("small", {}, ` if ${words[side]}`) : "";
    return html("span", { class: costlier ? `${side} costlier` : side }, cost, word);
  }

  /** @param {Answer[]} answers @returns {(Node | string)[]} */
  average(answers) {
    const { problem } = this;
    const all = problem.weight(this.cell);
    const terms = answers
      .filter((answer) => answer.side !== "hit" || answer.price)
      .flatMap((answer) => {
        const { side, price, weight, rest } = answer;
        const chance =
          all < 10000n ? `${weight}/${all}` : `${(100 * share(weight, all)).toFixed(1)}%`;
        const start = `${chance} × (${problem.money.text(price)}`;
        if (side === "hit") return [" + ", `${start})`];
        return [" + ", `${start} + `, this.side(side, problem.score(rest, answer), false), ")"];
      });
    return terms.slice(1);
  }

  /** @param {number} x @param {boolean} scroll */
  showGuess(x, scroll) {
    const [list, row] = [byId("guesses"), byId(`guess-${x}`)];
    this.guess = x;
    list.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    row.setAttribute("aria-selected", "true");
    list.setAttribute("aria-activedescendant", row.id);
    if (scroll) list.scrollTop = row.offsetTop - (list.clientHeight - row.offsetHeight) / 2;
    this.draw();
  }

  showCode() {
    const { problem, cell, recursive } = this;
    const lines = problem.data.listings[Number(recursive)].split("\n");
    const single = problem.data.plain && !problem.byMean && cell.hi - cell.lo === 1;
    const first = lines.findIndex((line) =>
      (single ? /return 0|defaultdict/ : /min\($/).test(line),
    );
    const last = single ? first : lines.findIndex((line) => line.trim() === ")");
    const spans = lines.map((line, at) =>
      html("span", { class: first <= at && at <= last ? "now" : "" }, line),
    );
    byId("code").replaceChildren(...spans);
  }

  draw() {
    const { problem, order, filled, grid } = this;
    const { lo, hi } = order[filled - 1];
    const calls = this.recursive ? lo + Number(hi < problem.count) : 0;
    const waiting = Array.from({ length: calls }, (_, row) => ({ lo: row, hi: problem.count }));
    grid.draw(order, filled, { cell: this.cell, guess: this.guess, waiting });
    byId("filling").textContent = [
      `${filled} of ${order.length} filled. Rows are l, and columns are r.`,
      calls ? `▪ marks a call that is waiting: ${calls} now.` : "",
      grid.showsNumbers ? "" : "Stronger colour is costlier; lower n to read the numbers.",
    ].join(" ");
  }
}
