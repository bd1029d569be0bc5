import { bigInts, Money, share } from "./money.js";

/** The solvers' table and plans, for the first `count` values. It only looks up and adds. */
export class Problem {
  /** @param {Data} data @param {Whole} whole */
  constructor(data, whole) {
    this.data = data;
    this.whole = whole;
    this.names = whole.names;
    this.count = whole.names.length;
    this.money = new Money(data);
    this.byMean = data.objective === "mean";
    this.hasTable = whole.costs.length > 0;
    this.weights = bigInts(whole.weights);
    this.weightBelow = [0n];
    for (const [at, weight] of this.weights.entries())
      this.weightBelow.push(this.weightBelow[at] + weight);
    this.costs = whole.costs.map(bigInts);
    const { lower, higher, hit } = whole.prices;
    this.prices = { lower: bigInts(lower), higher: bigInts(higher), hit: hit ? bigInts(hit) : [] };
  }

  get outcomes() {
    return this.count + Number(this.data.threshold);
  }

  get prefix() {
    return this.whole.prefixes[this.hasTable ? this.count - 1 : 0];
  }

  /** Of the outcomes that a range leaves. @param {Span} span */
  weight({ lo, hi }) {
    return this.weightBelow[hi + Number(this.data.threshold)] - this.weightBelow[lo];
  }

  /** The worst case; or for the mean, the sum over the outcomes by weight. @param {Span} span */
  cost({ lo, hi }) {
    return lo < hi && this.hasTable ? this.costs[lo][hi - lo - 1] : 0n;
  }

  /** @param {Span} span */
  best({ lo, hi }) {
    return lo + this.whole.best[lo][hi - lo - 1];
  }

  /** The answers that a guess can get, each with the range that it leaves. @param {number} x @param {Span} span */
  answers(x, { lo, hi }) {
    const { threshold } = this.data;
    /** @type {[Side, Span, boolean][]} */
    const sides = [
      ["hit", { lo: x, hi: x }, !threshold],
      ["lower", { lo, hi: x }, threshold || lo < x],
      ["higher", { lo: x + 1, hi }, threshold || x + 1 < hi],
    ];
    return sides
      .filter(([, , possible]) => possible)
      .map(([side, left]) => ({
        ...left,
        side,
        price: this.prices[side][x],
        weight: side === "hit" ? this.weights[x] : this.weight(left),
        rest: this.cost(left),
      }));
  }

  /** Among equals the game goes on, and upward. @param {number} x @param {Span} span */
  dearest(x, span) {
    return this.answers(x, span).reduce((a, b) => (b.price + b.rest >= a.price + a.rest ? b : a));
  }

  /** Like `cost`, if play starts with this guess. @param {number} x @param {Span} span */
  risk(x, span) {
    if (this.byMean)
      return this.answers(x, span).reduce((sum, a) => sum + a.weight * a.price + a.rest, 0n);
    const { price, rest } = this.dearest(x, span);
    return price + rest;
  }

  /** @param {number} x @param {Span} span @param {number} outcome */
  truth(x, span, outcome) {
    const hit = outcome === x && !this.data.threshold;
    const side = hit ? "hit" : outcome <= x ? "lower" : "higher";
    return /** @type {Answer} */ (this.answers(x, span).find((answer) => answer.side === side));
  }

  /** The plan's guess. Without a table, it lists a guess before any of those that follow it. @param {Span} span */
  planned({ lo, hi }) {
    if (this.hasTable) return this.best({ lo, hi });
    return /** @type {number} */ (this.whole.guesses.find((x) => lo <= x && x < hi));
  }

  /** @param {Span} span */
  spanText({ lo, hi }) {
    return hi - lo === 1 ? this.names[lo] : `${this.names[lo]}..${this.names[hi - 1]}`;
  }

  /** @param {number} outcome */
  describe(outcome) {
    return this.whole.outcomes[outcome === this.count ? this.names.length : outcome];
  }

  /** A total of `cost` or `risk` as money. @param {bigint} total @param {Span} span */
  score(total, span) {
    return this.byMean ? this.money.mean(total, this.weight(span)) : this.money.text(total);
  }

  /** A cell's cost, as a share of the whole range's. @param {Span} span */
  heat(span) {
    const all = { lo: 0, hi: this.count };
    const [own, whole] = this.byMean ? [this.weight(span), this.weight(all)] : [1n, 1n];
    return Math.min(share(this.cost(span) * whole, this.cost(all) * own), 1);
  }
}
