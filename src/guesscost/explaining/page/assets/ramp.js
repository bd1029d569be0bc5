// The table-free method for prices on a straight line, so that a page can play any secret of a huge
// game. It follows solvers/rising/ step by step, where the comments are, and is tested against it.

/** @param {bigint} a @param {bigint} b */
const lesser = (a, b) => (a < b ? a : b);
/** @param {bigint} a @param {bigint} b */
const greater = (a, b) => (a > b ? a : b);
/** @param {bigint} number */
const bitLength = (number) => (number > 0n ? BigInt(number.toString(2).length) : 0n);

/** @param {bigint} depth @param {bigint} roots */
function bestDiscount(depth, roots) {
  if (depth <= roots) return ((roots + 1n) << (depth + 1n)) - 1n;
  return ((depth + roots) << depth) + (2n << roots) - 1n;
}

/** @param {bigint} depth @param {bigint} roots @param {bigint} spare */
function lastSlot(depth, roots, spare) {
  let [rights, bit, last, left] = [roots, depth - 1n, 0n, spare];
  for (; bit > rights; bit--) {
    const loss = ((bit + 1n - rights) << bit) - (2n << rights);
    if (loss <= left) [left, last, rights] = [left - loss, last + (1n << bit), rights + 1n];
  }
  return [last + (1n << (bit + 1n)) - 1n, left];
}

/** Guess i costs slope * i + start, with slope > 0 and start >= 0. */
export class Ramp {
  /** @param {bigint} slope @param {bigint} start @param {bigint} perSlot */
  constructor(slope, start, perSlot) {
    this.slope = slope;
    this.start = start;
    this.perSlot = perSlot;
  }

  /** @param {bigint} index */
  price(index) {
    return this.slope * index + this.start;
  }

  /** @param {bigint} size */
  levels(size) {
    return bitLength(size / this.perSlot);
  }

  /** Its size, its depth, and the money left. @param {bigint} hi @param {bigint} budget @param {bigint} roots @param {bigint} deepest */
  widest(hi, budget, roots, deepest) {
    const [top, perDiscount] = [this.price(hi), this.slope * this.perSlot];
    const perfect = (/** @type {bigint} */ depth) =>
      (depth + roots) * top - perDiscount * ((1n << (depth + roots)) - 1n);
    let depth = greater(0n, lesser(budget / top - roots, deepest));
    while (depth < deepest && perfect(depth + 1n) <= budget) depth++;
    const unspent = budget - perfect(depth);
    const spare = budget - (depth + roots + 1n) * top + perDiscount * bestDiscount(depth, roots);
    if (spare < 0n) return [(this.perSlot << depth) - 1n, depth, unspent];
    const [last, left] = lastSlot(depth, roots, spare / perDiscount);
    const size = this.perSlot * ((1n << depth) + last + 1n) - 1n;
    return [size, depth, lesser(unspent, left * perDiscount + (spare % perDiscount))];
  }

  /** @param {bigint} lo @param {bigint} hi @param {bigint} budget */
  hopeless(lo, hi, budget) {
    const telling = bitLength(this.price(hi)) - bitLength(this.slope);
    const depth = lesser(telling - bitLength(bitLength(hi - lo)), this.levels(hi - lo) - 1n);
    return [depth - 1n, depth].some(
      (each) => each >= 0n && (each + 1n) * this.price(hi - (this.perSlot << each)) > budget,
    );
  }

  /** @param {bigint} lo @param {bigint} end @param {bigint} money @returns {bigint} */
  cover(lo, end, money, allOrNothing = false) {
    let [hi, budget] = [end, money];
    while (this.levels(hi - lo) * this.price(hi - 1n) > budget) {
      if (allOrNothing && this.hopeless(lo, hi, budget)) return hi;
      const [size, depth] = this.widest(hi, budget, 0n, this.levels(hi - lo));
      const reach = hi - size;
      if (reach <= lo && this.price(reach) >= 0n) return lo;
      if (reach > lo && (depth + 2n) * this.price(reach - 1n) > budget) return reach;
      hi = this.root(lo + (hi - lo - 1n) / 3n, hi, budget);
      budget -= this.price(hi);
    }
    return lo;
  }

  /** @param {bigint} count @param {bigint} budget */
  covers(count, budget) {
    return this.cover(0n, count, budget, true) === 0n;
  }

  /** @param {bigint} from @param {bigint} hi @param {bigint} budget @returns {bigint} */
  root(from, hi, budget) {
    const [size, depth, unspent] = this.widest(hi, budget, 1n, this.levels(hi - from));
    const shallow = hi - size - 1n;
    for (let x = from; x < hi && this.price(x) <= budget; ) {
      if (unspent >= 0n && x <= shallow && (depth + 3n) * this.price(x) > budget) return shallow;
      const following = this.cover(x + 1n, hi, budget - this.price(x)) - 1n;
      if (following === x) return x;
      x = following;
    }
    return hi;
  }

  /** What a quickly found tree leaves of the money, or null. @param {bigint} count @param {bigint} money */
  quickTest(count, money) {
    let [hi, budget, least] = [count, money, money];
    while (budget >= 0n) {
      const levels = this.levels(hi);
      const afterBalanced = budget - levels * this.price(hi - 1n);
      if (afterBalanced >= 0n) return lesser(least, afterBalanced);
      if (this.hopeless(0n, hi, budget)) return null;
      const [size, , unspent] = this.widest(hi, budget, 1n, greater(levels - 2n, 0n));
      if (unspent < 0n || size >= hi) return null;
      least = lesser(least, unspent);
      hi -= size + 1n;
      budget -= this.price(hi);
    }
    return null;
  }

  /** The least worst case. @param {bigint} count @param {bigint} known A budget that is enough. */
  cost(count, known) {
    const levels = this.levels(count);
    let enough = lesser(known, levels * this.price(count - 1n));
    const quick = (/** @type {bigint} */ budget) => this.quickTest(count, budget);
    const exact = (/** @type {bigint} */ budget) => (this.covers(count, budget) ? 0n : null);
    for (const test of [quick, exact]) {
      let [tooLittle, stride] = [levels * this.price(0n) - 1n, 1n];
      while (enough - tooLittle > 1n) {
        const budget = greater(enough - stride, (tooLittle + enough) >> 1n);
        const unspent = test(budget);
        if (unspent === null) tooLittle = budget;
        else [enough, stride] = [budget - unspent, 16n * (stride + unspent)];
      }
    }
    return enough;
  }

  /** By the tie rule. @param {bigint} count @param {bigint} budget Its cost. */
  guess(count, budget) {
    const firstBest = (/** @type {bigint} */ from) => {
      const x = this.root(from, count, budget);
      return x < count && this.covers(x, budget - this.price(x)) ? x : count;
    };
    const middle = (count - 1n) / 2n;
    let x = this.root((count - 1n) / 3n, count, budget);
    if (x >= middle) return x;
    const above = firstBest(middle);
    if (above < count) return above;
    for (let [stride, top] = [1n, middle - 1n]; x < top; ) {
      const from = lesser(x + stride, (x + top + 1n) / 2n);
      const higher = firstBest(from);
      if (higher <= top) [x, stride] = [higher, 2n * stride];
      else top = from - 1n;
    }
    return x;
  }
}
