/* The method of ../rising/ in 128-bit integers. Here the quick test skips no bits.
 * Prices stay below 2^112 and trees have under 2^7 levels, so no product here passes 2^122. */
#include "kernels.h"

typedef struct { wide slope, start; int per_slot; } Ramp;
typedef struct { wide size, spare; int depth; } Tree;

static wide price(const Ramp *ramp, wide index) { return ramp->slope * index + ramp->start; }

static int bit_length(wide number) {
    if (number >> 64) return 128 - __builtin_clzll((uint64_t)(number >> 64));
    return number ? 64 - __builtin_clzll((uint64_t)number) : 0;
}

static int levels(const Ramp *ramp, wide size) { return bit_length(size >> (ramp->per_slot - 1)); }

static wide perfect_discount(int depth, int roots) { return ((wide)(roots + 1) << depth) - 1; }

static wide best_discount(int depth, int roots) {
    if (depth <= roots) return perfect_discount(depth + 1, roots);
    return ((wide)(depth + roots) << depth) + (2 << roots) - 1;
}

static wide last_slot(int depth, int rights, wide *spare) {
    wide last = 0, refund = 2 << rights, left = *spare + refund, power = (wide)1 << depth;
    for (int bit = depth - 1; bit > rights; bit--) {
        power >>= 1;
        wide loss = power * (unsigned)(bit + 1 - rights);
        wide turn = -(wide)(loss <= left); /* A mask, since the turns cannot be predicted. */
        refund += refund & turn;
        left += (refund - loss) & turn;
        last += power & turn;
        rights -= (int)turn;
    }
    *spare = left - refund;
    return last + power - 1;
}

static Tree widest(const Ramp *ramp, wide hi, wide budget, int roots, int deepest) {
    wide top = price(ramp, hi), step = ramp->slope * ramp->per_slot;
    wide affordable = budget / top - roots;
    int depth = (int)GREATER(0, LESSER(affordable, deepest));
    while (depth < deepest &&
           (depth + 1 + roots) * top - step * perfect_discount(depth + 1, roots) <= budget)
        depth++;
    wide left = budget - (depth + roots) * top, slots = (wide)1 << depth;
    wide spare = left - top + step * best_discount(depth, roots);
    if (spare < 0) {
        left += step * perfect_discount(depth, roots);
        return (Tree){ramp->per_slot * slots - 1, left, depth};
    }
    wide steps = spare / step, rest = spare - steps * step;
    wide last = last_slot(depth, roots, &steps);
    return (Tree){ramp->per_slot * (slots + last + 1) - 1, steps * step + rest, depth};
}

static int hopeless(const Ramp *ramp, wide hi, wide size, wide budget) {
    wide stretch = price(ramp, hi) / (ramp->slope * bit_length(size));
    stretch = LESSER(size, stretch);
    return levels(ramp, stretch) * price(ramp, hi - stretch) > budget;
}

static wide root(const Ramp *ramp, wide x, wide hi, wide budget);

static wide cover(const Ramp *ramp, wide lo, wide hi, wide budget, int all_or_nothing) {
    while (levels(ramp, hi - lo) * price(ramp, hi - 1) > budget) {
        if (all_or_nothing && hopeless(ramp, hi, hi - lo, budget)) return hi;
        Tree tree = widest(ramp, hi, budget, 0, levels(ramp, hi - lo));
        wide reach = hi - tree.size;
        if (reach <= lo && price(ramp, reach) >= 0) return lo;
        if (reach > lo && (tree.depth + 2) * price(ramp, reach - 1) > budget) return reach;
        wide x = root(ramp, lo + (hi - lo - 1) / 3, hi, budget);
        hi = x;
        budget -= price(ramp, x);
    }
    return lo;
}

static wide root(const Ramp *ramp, wide x, wide hi, wide budget) {
    Tree tree = widest(ramp, hi, budget, 1, levels(ramp, hi - x));
    wide shallow = hi - tree.size - 1;
    while (x < hi && price(ramp, x) <= budget) {
        if (tree.spare >= 0 && x <= shallow && (tree.depth + 3) * price(ramp, x) > budget)
            return shallow;
        wide following = cover(ramp, x + 1, hi, budget - price(ramp, x), 0) - 1;
        if (following == x) return x;
        x = following;
    }
    return hi;
}

static wide unspent(const Ramp *ramp, wide hi, wide budget) {
    wide least = budget;
    while (budget >= 0) {
        int needed = levels(ramp, hi);
        wide rest = budget - needed * price(ramp, hi - 1);
        if (rest >= 0) return LESSER(least, rest);
        if (hopeless(ramp, hi, hi, budget)) break;
        Tree tree = widest(ramp, hi, budget, 1, GREATER(needed - 2, 0));
        if (tree.spare < 0 || tree.size >= hi) break;
        least = LESSER(least, tree.spare);
        hi -= tree.size + 1;
        budget -= price(ramp, hi);
    }
    return -1;
}

static wide cost(const Ramp *ramp, wide count, wide enough) {
    wide too_little = -1, stride = 1;
    if (enough < 0) stride = enough = levels(ramp, count) * price(ramp, count - 1);
    while (enough - too_little > 1) {
        wide budget = GREATER(enough - stride, (too_little + enough) >> 1);
        wide spare = unspent(ramp, count, budget);
        if (spare < 0) {
            too_little = budget;
            continue;
        }
        enough = budget - spare;
        stride = stride > 1 && 8 * spare > enough - too_little ? 1 : 4 * (stride + spare);
        stride = LESSER(stride, enough + 1); /* A longer one changes nothing, and could overflow. */
    }
    for (too_little = -1, stride = 1; enough - too_little > 1;) {
        wide budget = GREATER(enough - stride, (too_little + enough) >> 1);
        if (cover(ramp, 0, count, budget, 1) == 0) {
            enough = budget;
            stride = LESSER(2 * stride, enough + 1);
        } else {
            too_little = budget;
        }
    }
    return enough;
}

#define WIDE(variable) wide_from_python, &variable

KERNEL(ramp_cost) {
    Ramp ramp;
    wide count, enough;
    if (!PyArg_ParseTuple(args, "O&O&iO&O&", WIDE(ramp.slope), WIDE(ramp.start), &ramp.per_slot,
                          WIDE(count), WIDE(enough)))
        return NULL;
    return wide_to_python(cost(&ramp, count, enough));
}

KERNEL(ramp_root) {
    Ramp ramp;
    wide x, hi, budget;
    if (!PyArg_ParseTuple(args, "O&O&iO&O&O&", WIDE(ramp.slope), WIDE(ramp.start), &ramp.per_slot,
                          WIDE(x), WIDE(hi), WIDE(budget)))
        return NULL;
    return wide_to_python(root(&ramp, x, hi, budget));
}
