import { bigInts, decimal, Money, share } from "./money.js";
import { Ramp } from "./ramp.js";
import { amountIn } from "./spelling.js";

/** @typedef {(lo: bigint, hi: bigint) => bigint} Guesser It is asked along one game, in order. */

/** Plays any secret of a large search. */
export class Walker {
  /** @param {Data} data @param {WalkerData} plan @param {Scene} sketch */
  constructor(data, plan, sketch) {
    this.data = data;
    this.plan = plan;
    this.sketch = sketch;
    this.count = BigInt(plan.count);
    this.money = new Money(data);
    this.numbers = bigInts(plan.numbers ?? "0");
    const { lower, higher, hit = "0 0" } = plan.prices;
    this.prices = { lower: bigInts(lower), higher: bigInts(higher), hit: bigInts(hit) };
  }

  /** @param {bigint} x @param {Side} side */
  price(x, side) {
    const items = this.prices[side];
    return items.length === 2 ? items[0] * x + items[1] : items[Number(x)];
  }

  /** @param {bigint} x */
  name(x) {
    if (this.plan.names) return this.plan.names[Number(x)];
    const scaled = this.numbers[0] * x + this.numbers[1];
    return (scaled < 0n ? "-" : "") + decimal(scaled < 0n ? -scaled : scaled, this.plan.places);
  }

  /** The outcome that was typed, or null if there is no such one. @param {string} typed */
  find(typed) {
    const { names, places, units } = this.plan;
    if (names?.includes(typed)) return BigInt(names.indexOf(typed));
    if (this.data.threshold && typed.toLowerCase() === "none") return this.count;
    const amount = amountIn(typed, units);
    if (!amount) return null;
    const [top, bottom] = amount;
    if (names) {
      const amounts = names.map((name) => amountIn(name, units));
      const at = amounts.findIndex((each) => each && each[0] * bottom === top * each[1]);
      return at < 0 ? null : BigInt(at);
    }
    const offset = top * 10n ** BigInt(places) - this.numbers[1] * bottom;
    const [x, rest] = [offset / (this.numbers[0] * bottom), offset % (this.numbers[0] * bottom)];
    return rest === 0n && x >= 0n && x < this.count ? x : null;
  }

  /** @returns {Guesser} */
  planned() {
    const { guesses, byLength, perSlot } = this.plan;
    if (byLength) return (lo, hi) => lo + BigInt(byLength[String(hi - lo)]);
    if (guesses) {
      let [place, start] = [-1, 0n];
      return (lo) => {
        place += Math.max(Number(lo - start), 1); // Past the last guess, and any below it.
        start = lo;
        return lo + BigInt(guesses[place]);
      };
    }
    const [slope] = this.prices.lower;
    let enough = BigInt(this.sketch.guarantee);
    return (lo, hi) => {
      if (hi - lo === 1n) return lo;
      const cheapest = this.price(slope > 0n ? lo : hi - 1n, "lower");
      const ramp = new Ramp(slope > 0n ? slope : -slope, cheapest, BigInt(perSlot ?? 2));
      const cost = ramp.cost(hi - lo, enough);
      const place = ramp.guess(hi - lo, cost);
      enough = cost - ramp.price(place);
      return slope > 0n ? lo + place : hi - 1n - place;
    };
  }

  /** It pauses after each guess. @param {bigint} secret @param {Guesser} guesser @param {Branch[]} tree @returns {Generator<Progress, Walk>} */
  *walk(secret, guesser, tree) {
    const { threshold, words } = this.data;
    /** @type {Turn[]} */
    const turns = [];
    let [lo, hi, paid] = [0n, this.count, 0n];
    while (lo < hi) {
      const x = guesser(lo, hi);
      const side = secret === x && !threshold ? "hit" : secret <= x ? "lower" : "higher";
      [lo, hi] = side === "higher" ? [x + 1n, hi] : [side === "hit" ? x : lo, x];
      const price = this.price(x, side);
      paid += price;
      turns.push([this.name(x), words[side], this.money.text(price), this.money.text(paid)]);
      yield { guesses: turns.length, left: hi - lo };
    }
    const guessed = new Set(turns.map(([guess]) => guess));
    const branches = [...tree.keys()].filter((at) => guessed.has(tree[at].text));
    return { branches, turns, units: String(paid) };
  }

  /** @param {bigint} secret @returns {Generator<Progress, Sample>} */
  *sample(secret) {
    const [plan, bisection] = this.sketch.trees;
    const walks = [
      yield* this.walk(secret, this.planned(), plan),
      yield* this.walk(secret, (lo, hi) => (lo + hi - 1n) / 2n, bisection),
    ];
    return { place: share(secret, this.count), words: this.describe(secret), walks };
  }

  /** @param {bigint} secret */
  describe(secret) {
    const { threshold, words } = this.data;
    if (!threshold) return `the secret is ${this.name(secret)}`;
    if (secret === 0n) return words.lower === "pass" ? "all pass" : "none pass";
    if (secret === this.count) return words.lower === "pass" ? "none pass" : "all pass";
    const [below, above] = words.lower === "pass" ? ["fails", "passes"] : ["passes", "fails"];
    return `${this.name(secret - 1n)} ${below} and ${this.name(secret)} ${above}`;
  }
}
