/** @param {string} spaced */
function bigInts(spaced) {
  return spaced.split(" ").map(BigInt);
}

/** @param {bigint} part @param {bigint} whole */
export function share(part, whole) {
  return whole ? Number((part * 100000n) / whole) / 100000 : 0;
}

/** @param {bigint} scaled The number times 10 ** places. @param {number} places */
function decimal(scaled, places) {
  const digits = String(scaled).padStart(places + 1, "0");
  return places ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits;
}

/** The solvers' table and plans, for the first `count` values. It only looks up and adds. */
export class Problem {
  /** @param {Data} data @param {Whole} whole */
  constructor(data, whole) {
    this.data = data;
    this.whole = whole;
    this.names = whole.names;
    this.count = whole.names.length;
    this.unit = bigInts(whole.unit);
    this.costs = whole.costs.map(bigInts);
    const { lower, higher, hit } = whole.prices;
    this.prices = { lower: bigInts(lower), higher: bigInts(higher), hit: hit ? bigInts(hit) : [] };
  }

  get outcomes() {
    return this.count + Number(this.data.threshold);
  }

  get prefix() {
    return this.whole.prefixes[this.count - 1];
  }

  /** @param {Span} span */
  cost({ lo, hi }) {
    return lo < hi ? this.costs[lo][hi - lo - 1] : 0n;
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
        rest: this.cost(left),
      }));
  }

  /** Among equals the game goes on, and upward. @param {number} x @param {Span} span */
  dearest(x, span) {
    return this.answers(x, span).reduce((a, b) => (b.price + b.rest >= a.price + a.rest ? b : a));
  }

  /** The most that best play pays from this guess on. @param {number} x @param {Span} span */
  risk(x, span) {
    const { price, rest } = this.dearest(x, span);
    return price + rest;
  }

  /** @param {number} x @param {Span} span @param {number} outcome */
  truth(x, span, outcome) {
    const hit = outcome === x && !this.data.threshold;
    const side = hit ? "hit" : outcome <= x ? "lower" : "higher";
    return /** @type {Answer} */ (this.answers(x, span).find((answer) => answer.side === side));
  }

  /** The plan's guess. It lists a guess before any of those that follow it. @param {Span} span */
  planned({ lo, hi }) {
    return /** @type {number} */ (this.prefix.guesses.find((x) => lo <= x && x < hi));
  }

  /** @param {Span} span */
  spanText({ lo, hi }) {
    return hi - lo === 1 ? this.names[lo] : `${this.names[lo]}..${this.names[hi - 1]}`;
  }

  /** @param {number} outcome */
  describe(outcome) {
    return this.whole.outcomes[outcome === this.count ? this.names.length : outcome];
  }

  /** As the library shows it: in full if it ends, and otherwise shortened and marked. @param {bigint} units @returns {string} */
  money(units) {
    if (units < 0n) return `−${this.money(-units)}`;
    const [top, bottom] = [units * this.unit[0], this.unit[1]];
    const mostPlaces = bottom === 1n ? 0 : 4 * String(bottom).length;
    const ends = (top * 10n ** BigInt(mostPlaces)) % bottom === 0n;
    if (ends && !this.whole.rounded) {
      const text = decimal((top * 10n ** BigInt(mostPlaces)) / bottom, mostPlaces);
      return mostPlaces ? text.replace(/\.?0+$/, "") : text;
    }
    if (top >= 100000n * bottom) return `~${decimal((20n * top + bottom) / (2n * bottom), 1)}`;
    const shift = String(bottom).length + 17;
    const number = Number(`${(top * 10n ** BigInt(shift)) / bottom}e-${shift}`);
    return `~${Number(number.toPrecision(6))}`;
  }
}
