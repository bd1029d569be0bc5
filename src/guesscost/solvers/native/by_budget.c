/* `_add_row` and `_first_that_fits` of by_budget.py. */
#include "kernels.h"

typedef struct { const int32_t *lower, *higher, *hit; index_t count, width; } Prices;

static Prices prices_in(const Py_buffer *buffer) {
    const int32_t *all = buffer->buf;
    index_t count = ITEMS(*buffer, int32_t) / 3;
    return (Prices){all, all + count, all + 2 * count, count, count + 1};
}

enum { BLOCK = 1024 };

typedef struct {
    Prices prices;
    const int32_t *reach, *starts;
    int ring, budget, first, end;
    int32_t los[BLOCK], his[BLOCK];
} Block;

/* The range that each paid guess of a block covers. Without branches, and with the 32-bit indexes
 * that the limit on cells allows, this becomes vector gathers. The row in the making, which other
 * threads write to, is never read. */
INLINE void cover_body(Block *block) {
    const Prices prices = block->prices;
    const int32_t *reach = block->reach, *starts = block->starts;
    const int width = (int)prices.width, ring = block->ring, budget = block->budget;
    const int place = budget % ring, first = block->first, end = block->end;
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (int x = first; x < end; x++) {
        int lower = GREATER(prices.lower[x], 1), above = budget - GREATER(prices.higher[x], 1);
        int before = place - lower + (place < lower ? ring : 0);
        int32_t lo = starts[before * width + x], hi = reach[GREATER(above, 0) * width + x + 1];
        /* A side that cannot be paid for reaches nothing. */
        block->los[x - first] = lo + (x - lo) * (lower > budget);
        hi += (x + 1 - hi) * (above < 0);
        block->his[x - first] = hi * ((prices.hit[x] <= budget) & (prices.lower[x] > 0));
    }
}
DISPATCHED(cover, cover_body, Block)

/* The first half of `_add_row`, for the cells from..to of the row. Parts may run side by side. */
static void add_part(Prices prices, int32_t *reach, int32_t *starts, int ring, int budget,
                     int from, int to) {
    int32_t *row = reach + budget * prices.width, *inverse = starts + budget % ring * prices.width;
    for (int x = from; x < to; x++) inverse[x] = x;
    if (!budget) {
        for (int x = from; x < to; x++)
            row[x] = x + (x < prices.count && prices.lower[x] && !prices.hit[x]);
        return;
    }
    /* What less money reached is kept, so that most guesses improve nothing and store nothing. */
    memcpy(row + from, row + from - prices.width, (to - from) * sizeof *row);
    const int end = (int)LESSER(row[to - 1] + 1, prices.count);
    for (Block block = {prices, reach, starts, ring, budget, from}; block.first < end;) {
        block.end = LESSER(block.first + BLOCK, end);
        cover(&block);
        for (int i = 0, size = block.end - block.first; i < size; i++) {
            int lo = block.los[i];
            if (from <= lo && lo < to && block.his[i] > row[lo]) row[lo] = block.his[i];
        }
        block.first = block.end;
    }
}

static void finish_row(Prices prices, int32_t *row, int32_t *inverse, int budget, int any_free) {
    const index_t count = prices.count;
    for (index_t lo = 0, furthest = 0; lo <= count; lo++)
        row[lo] = (int32_t)(furthest = GREATER(furthest, row[lo]));
    for (index_t lo = count - 1, nearest = count + 1; any_free && lo >= 0; lo--) {
        if (!prices.lower[lo] && prices.hit[lo] <= budget) nearest = lo;
        if (nearest <= row[lo]) row[lo] = row[nearest + 1];
    }
    for (index_t lo = count; lo >= 0; lo--) inverse[row[lo]] = (int32_t)lo;
    for (index_t hi = count, least = count; hi >= 0; hi--)
        inverse[hi] = (int32_t)(least = LESSER(least, inverse[hi]));
}

KERNEL(budget_part) {
    BUFFER(price_list); BUFFER(reach); BUFFER(starts);
    int budget, from, to;
    if (!PyArg_ParseTuple(args, "y*w*w*iii", &price_list, &reach, &starts, &budget, &from, &to))
        return NULL;
    Prices prices = prices_in(&price_list);
    int ring = (int)(ITEMS(starts, int32_t) / prices.width);
    Py_BEGIN_ALLOW_THREADS
    add_part(prices, reach.buf, starts.buf, ring, budget, from, to);
    Py_END_ALLOW_THREADS
    return Py_NewRef(Py_None);
}

KERNEL(budget_finish) {
    BUFFER(price_list); BUFFER(row); BUFFER(inverse);
    int budget, any_free;
    if (!PyArg_ParseTuple(args, "y*w*w*ip", &price_list, &row, &inverse, &budget, &any_free))
        return NULL;
    Py_BEGIN_ALLOW_THREADS
    finish_row(prices_in(&price_list), row.buf, inverse.buf, budget, any_free);
    Py_END_ALLOW_THREADS
    return Py_NewRef(Py_None);
}

KERNEL(budget_guess) {
    BUFFER(price_list); BUFFER(table);
    index_t lo, hi;
    if (!PyArg_ParseTuple(args, "y*y*nn", &price_list, &table, &lo, &hi)) return NULL;
    Prices prices = prices_in(&price_list);
    const int32_t (*reach)[prices.width] = table.buf;
    index_t budget = ITEMS(table, int32_t) / prices.width - 1, middle = (lo + hi - 1) / 2;
    for (index_t too_little = -1; budget - too_little > 1;) {
        index_t half = (too_little + budget) / 2;
        if (reach[half][lo] >= hi) budget = half;
        else too_little = half;
    }
    for (index_t turn = middle; turn < middle + hi - lo; turn++) {
        index_t x = turn < hi ? turn : middle - 1 - (turn - hi);
        index_t below = budget - prices.lower[x], above = budget - prices.higher[x];
        if (prices.hit[x] <= budget && (x == lo || (below >= 0 && reach[below][lo] >= x)) &&
            (x + 1 == hi || (above >= 0 && reach[above][x + 1] >= hi)))
            return PyLong_FromSsize_t(x);
    }
    return PyErr_Format(PyExc_AssertionError, "no guess fits the range's own cost");
}
