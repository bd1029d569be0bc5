/* `_add_row` and `_first_that_fits` of by_budget.py. Only the latest rows are kept whole, in a ring.
 * Every row is also kept as its steps: the covered ranges that lie within no other. */
#include "kernels.h"

typedef struct { const int32_t *lower, *higher, *hit; index_t count, width; } Prices;

/* For 32 cells of a row: at which of them a step begins, and how many steps come earlier. */
typedef struct { uint32_t bits, earlier; } Marks;
typedef struct { Prices prices; Marks *marks; int32_t *his; index_t words; } Table;

#define TABLE_BUFFERS BUFFER(lower); BUFFER(higher); BUFFER(hit); BUFFER(marks); BUFFER(his)
#define TABLE_ARGUMENTS &lower, &higher, &hit, &marks, &his

static Table table_in(Py_buffer *lower, Py_buffer *higher, Py_buffer *hit, Py_buffer *marks,
                      Py_buffer *his) {
    const index_t count = ITEMS(*lower, int32_t);
    const Prices prices = {lower->buf, higher->buf, hit->buf, count, count + 1};
    return (Table){prices, marks->buf, his->buf, count / 32 + 1};
}

/* Whether the last step that begins at or below lo reaches hi, which must be above lo. */
INLINE int covers(const Table *table, index_t budget, index_t lo, index_t hi) {
    const Marks marks = table->marks[budget * table->words + (lo >> 5)];
    return table->his[marks.earlier + __builtin_popcount(marks.bits << (~lo & 31)) - 1] >= hi;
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
        int lower = GREATER(prices.lower[x], 1), higher = GREATER(prices.higher[x], 1);
        int32_t lo = starts[(place - lower + (place < lower ? ring : 0)) * width + x];
        int32_t hi = reach[(place - higher + (place < higher ? ring : 0)) * width + x + 1];
        /* A side that cannot be paid for reaches nothing. */
        block->los[x - first] = lo + (x - lo) * (lower > budget);
        hi += (x + 1 - hi) * (higher > budget);
        block->his[x - first] = hi * ((prices.hit[x] <= budget) & (prices.lower[x] > 0));
    }
}
DISPATCHED(cover, cover_body, Block)

/* The first half of `_add_row`, for the cells from..to of the row. Parts may run side by side. */
static void add_part(Prices prices, int32_t *reach, int32_t *starts, int ring, int budget,
                     int from, int to) {
    int32_t *row = reach + budget % ring * prices.width;
    if (!budget) {
        for (int x = from; x < to; x++)
            row[x] = x + (x < prices.count && prices.lower[x] && !prices.hit[x]);
        return;
    }
    /* What less money reached is kept, so that most guesses improve nothing and store nothing. */
    memcpy(row + from, reach + (budget - 1) % ring * prices.width + from,
           (to - from) * sizeof *row);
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

KERNEL(budget_part) {
    TABLE_BUFFERS; BUFFER(reach); BUFFER(starts);
    int budget, from, to;
    if (!PyArg_ParseTuple(args, "y*y*y*y*y*w*w*iii", TABLE_ARGUMENTS, &reach, &starts, &budget,
                          &from, &to))
        return NULL;
    const Prices prices = table_in(TABLE_ARGUMENTS).prices;
    int ring = (int)(ITEMS(starts, int32_t) / prices.width);
    Py_BEGIN_ALLOW_THREADS
    add_part(prices, reach.buf, starts.buf, ring, budget, from, to);
    Py_END_ALLOW_THREADS
    return Py_NewRef(Py_None);
}

static void join_at_free_guesses(Prices prices, int32_t *row, int budget) {
    const index_t count = prices.count;
    for (index_t lo = 0, furthest = 0; lo <= count; lo++)
        row[lo] = (int32_t)(furthest = GREATER(furthest, row[lo]));
    for (index_t lo = count - 1, nearest = count + 1; lo >= 0; lo--) {
        if (!prices.lower[lo] && prices.hit[lo] <= budget) nearest = lo;
        if (nearest <= row[lo]) row[lo] = row[nearest + 1];
    }
}

/* Sets cells from..to. It may also write up to 8 after them, which a later call must set. */
INLINE void fill(int32_t *cells, index_t from, index_t to, index_t width, int32_t value) {
    if (to + 8 > width) {
        while (from < to) cells[from++] = value;
        return;
    }
    do for (int i = 0; i < 8; i++) cells[from + i] = value;
    while ((from += 8) < to);
}

typedef struct { Table table; int32_t *row, *inverse; index_t budget, steps; } Finish;

/* A step begins where a cell is above all before it. Each row's first cell counts as one, and no
 * other that covers nothing. */
INLINE void finish_body(Finish *job) {
    const index_t width = job->table.prices.width;
    int32_t *his = job->table.his, furthest = -1;
    Marks *marks = job->table.marks + job->budget * job->table.words;
    index_t used = job->steps, inverted = 0;
    for (index_t first = 0; first < width; first += 32) {
        const int size = (int)LESSER(32, width - first);
        int32_t *cells = job->row + first, most = -1;
        for (int i = 0; i < size; i++) most = GREATER(most, cells[i]);
        uint32_t rises = 0, begins = 0;
        if (most > furthest) {
            for (int i = 0; i < size; i++) {
                rises |= (uint32_t)(cells[i] > furthest) << i;
                cells[i] = furthest = GREATER(furthest, cells[i]);
            }
        } else {
            for (int i = 0; i < size; i++) cells[i] = furthest;
        }
        const index_t earlier = used;
        for (; rises; rises &= rises - 1) {
            const int32_t i = __builtin_ctz(rises), lo = (int32_t)first + i, hi = cells[i];
            const uint32_t is_step = (hi > lo) | !lo;
            fill(job->inverse, inverted, hi + 1, width, lo);
            inverted = hi + 1;
            his[used] = hi;
            used += is_step;
            begins |= is_step << i;
        }
        *marks++ = (Marks){begins, (uint32_t)earlier};
    }
    job->steps = used;
}
DISPATCHED(finish, finish_body, Finish)

/* Gives the number of steps, with those of this row. */
KERNEL(budget_finish) {
    TABLE_BUFFERS; BUFFER(row); BUFFER(inverse);
    Finish job;
    int any_free;
    if (!PyArg_ParseTuple(args, "y*y*y*w*w*w*w*npn", TABLE_ARGUMENTS, &row, &inverse, &job.budget,
                          &any_free, &job.steps))
        return NULL;
    job.table = table_in(TABLE_ARGUMENTS), job.row = row.buf, job.inverse = inverse.buf;
    Py_BEGIN_ALLOW_THREADS
    if (any_free) join_at_free_guesses(job.table.prices, row.buf, (int)job.budget);
    finish(&job);
    Py_END_ALLOW_THREADS
    return PyLong_FromSsize_t(job.steps);
}

typedef struct { index_t lo, hi, enough; int32_t *out; } Range;
typedef struct { Table table; Range range; index_t room, worst; } Search;

/* It gallops down, since a side mostly needs nearly all that its guess leaves. */
INLINE index_t worst(const Table *table, index_t lo, index_t hi, index_t enough) {
    for (index_t too_little = -1, stride = 1; enough - too_little > 1; stride *= 2) {
        const index_t budget = GREATER(enough - stride, (too_little + enough) / 2);
        if (covers(table, budget, lo, hi)) enough = budget;
        else too_little = budget;
        stride = LESSER(stride, enough + 1);
    }
    return enough;
}

INLINE index_t first_that_fits(const Search *search, index_t lo, index_t hi, index_t budget) {
    const Prices *prices = &search->table.prices;
    const index_t middle = (lo + hi - 1) / 2;
    for (index_t turn = middle;; turn++) {
        const index_t x = turn < hi ? turn : middle - 1 - (turn - hi);
        const index_t below = budget - prices->lower[x], above = budget - prices->higher[x];
        if (x == lo && turn > middle) return x; /* The last of all, and some guess fits. */
        if (prices->hit[x] <= budget &&
            (x == lo || (below >= 0 && covers(&search->table, below, lo, x))) &&
            (x + 1 == hi || (above >= 0 && covers(&search->table, above, x + 1, hi))))
            return x;
    }
}

/* The longer side waits, so few ranges ever do. */
INLINE void search_body(Search *search) {
    Range waiting[64], range = search->range;
    search->worst = range.enough = worst(&search->table, range.lo, range.hi, range.enough);
    for (int count = 0; search->room;) {
        const index_t lo = range.lo, hi = range.hi;
        if (hi - lo <= 1) {
            if (lo < hi) *range.out = (int32_t)(lo - search->range.lo);
            if (!count) break;
            range = waiting[--count];
            continue;
        }
        const index_t budget = worst(&search->table, lo, hi, range.enough);
        const index_t x = first_that_fits(search, lo, hi, budget);
        *range.out = (int32_t)(x - search->range.lo);
        if (search->room == 1) break;
        const Range below = {lo, x, budget - search->table.prices.lower[x], range.out + 1};
        const Range above = {x + 1, hi, budget - search->table.prices.higher[x],
                             below.out + (x - lo)};
        waiting[count++] = x - lo < hi - x ? above : below;
        range = x - lo < hi - x ? below : above;
    }
}
DISPATCHED(search, search_body, Search)

/* Gives the worst case of a range. `out` has room for none, the first or all of its guesses. */
KERNEL(budget_search) {
    TABLE_BUFFERS; BUFFER(out);
    Range range;
    if (!PyArg_ParseTuple(args, "y*y*y*y*y*nnnw*", TABLE_ARGUMENTS, &range.enough, &range.lo,
                          &range.hi, &out))
        return NULL;
    range.out = out.buf;
    Search job = {table_in(TABLE_ARGUMENTS), range, ITEMS(out, int32_t)};
    search(&job);
    return PyLong_FromSsize_t(job.worst);
}
