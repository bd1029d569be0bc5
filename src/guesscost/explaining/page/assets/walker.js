import { byId, slider } from "./dom.js";
import { bigInts, decimal, Money, share } from "./money.js";
import { Ramp } from "./ramp.js";

const LONGEST_GAME = 20000;
const SLICE = 50; // Milliseconds of work between two frames.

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

  /** The index of a value, written out or like 1e17 or 10^17. @param {string} typed */
  find(typed) {
    const { names, places } = this.plan;
    if (names) return names.includes(typed) ? BigInt(names.indexOf(typed)) : null;
    const text = typed.replace(/[\s_]|,(?=\d{3}(?!\d))/g, "").replace(/^10(\^|\*\*)/, "1e");
    const parts = /^(-?\d+)(?:\.(\d*))?(?:e([-+]?\d{1,3}))?$/i.exec(text);
    if (!parts) return null;
    const [, whole, fraction = "", exponent = "0"] = parts;
    const shift = places + Number(exponent) - fraction.length;
    const [up, down] = [shift, -shift].map((power) => 10n ** BigInt(Math.max(power, 0)));
    const offset = BigInt(whole + fraction) * up - this.numbers[1] * down;
    const [x, rest] = [offset / (this.numbers[0] * down), offset % (this.numbers[0] * down)];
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

  /** It pauses after each guess. @param {bigint} secret @param {Guesser} guesser @param {Branch[]} tree @returns {Generator<number, Walk>} */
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
      yield turns.length;
    }
    const guessed = new Set(turns.map(([guess]) => guess));
    const branches = [...tree.keys()].filter((at) => guessed.has(tree[at].text));
    return { branches, turns, units: String(paid) };
  }

  /** @param {bigint} secret @returns {Generator<number, Sample>} */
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
    const [below, above] = words.lower === "pass" ? ["fails", "passes"] : ["passes", "fails"];
    return `${this.name(secret - 1n)} ${below} and ${this.name(secret)} ${above}`;
  }
}

/** A long game is worked out in slices, so the page stays alive. @param {Walker} walker @param {import("./trees.js").Trees} trees */
export function offerTyping(walker, trees) {
  const [note, { threshold, words }] = [byId("typed-note"), walker.data];
  let timer = 0;
  const work = (/** @type {Generator<number, Sample>} */ game) => {
    const began = performance.now();
    let step = game.next();
    while (!step.done && step.value < LONGEST_GAME && performance.now() - began < SLICE)
      step = game.next();
    if (step.done) {
      note.textContent = "";
      trees.add(step.value);
    } else if (step.value < LONGEST_GAME) {
      note.textContent = `Working it out: ${step.value} guesses so far.`;
      timer = setTimeout(() => work(game));
    } else
      note.textContent = `That game passes ${LONGEST_GAME} guesses, which is too long to show.`;
  };
  const follow = () => {
    clearTimeout(timer);
    const secret = walker.find(slider("typed").value.trim());
    const [low, high] = walker.sketch.ends;
    if (secret === null) note.textContent = `Type one of the values from ${low} to ${high}.`;
    else work(walker.sample(secret));
  };
  byId("typing").hidden = false;
  if (threshold) byId("typed-label").textContent = `The lowest value to ${words.lower}`;
  byId("follow").addEventListener("click", follow);
  byId("typed").addEventListener("keydown", ({ key }) => key === "Enter" && follow());
}
