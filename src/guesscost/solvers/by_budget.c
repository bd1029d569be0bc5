/* `_add_row` and `_first_that_fits` of by_budget.py. */
#include "kernels.h"

typedef struct { const int32_t *lower, *higher, *hit; index_t count, width; } Prices;

static Prices prices_in(const Py_buffer *buffer) {
    const int32_t *all = buffer->buf;
    index_t count = ITEMS(*buffer, int32_t) / 3;
    return (Prices){all, all + count, all + 2 * count, count, count + 1};
}

static void add_row(Prices prices, int32_t *reach, int32_t *starts, int ring, int budget) {
    const index_t count = prices.count, width = prices.width;
    const int place = budget % ring;
    int32_t *row = reach + budget * width, *inverse = starts + place * width;
    int any_free = 0;
    /* These rows stand in for the ones of budgets below zero, which reach nothing. */
    for (index_t x = 0; x <= count; x++) row[x] = inverse[x] = (int32_t)x;
    for (index_t x = 0; x < count; x++) {
        int lower = prices.lower[x], above = budget - prices.higher[x];
        int before = place - lower + (place < lower ? ring : 0);
        int32_t lo = starts[before * width + x];
        int32_t hi = reach[GREATER(above, 0) * width + x + 1];
        lo = lower > budget ? (int32_t)x : lo;
        hi = above < 0 ? (int32_t)x + 1 : hi;
        any_free |= !lower;
        hi = prices.hit[x] > budget || !lower ? 0 : hi;
        row[lo] = GREATER(row[lo], hi);
    }
    for (index_t lo = 0, furthest = 0; lo <= count; lo++)
        row[lo] = (int32_t)(furthest = GREATER(furthest, row[lo]));
    for (index_t lo = count - 1, nearest = width; any_free && lo >= 0; lo--) {
        if (!prices.lower[lo] && prices.hit[lo] <= budget) nearest = lo;
        if (nearest <= row[lo]) row[lo] = row[nearest + 1];
    }
    for (index_t lo = count; lo >= 0; lo--) inverse[row[lo]] = (int32_t)lo;
    for (index_t hi = count, least = count; hi >= 0; hi--)
        inverse[hi] = (int32_t)(least = LESSER(least, inverse[hi]));
}

KERNEL(budget_row) {
    BUFFER(price_list); BUFFER(reach); BUFFER(starts);
    int budget;
    if (!PyArg_ParseTuple(args, "y*w*w*i", &price_list, &reach, &starts, &budget)) return NULL;
    Prices prices = prices_in(&price_list);
    Py_BEGIN_ALLOW_THREADS
    add_row(prices, reach.buf, starts.buf, (int)(ITEMS(starts, int32_t) / prices.width), budget);
    Py_END_ALLOW_THREADS
    Py_RETURN_NONE;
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
