/* `fill` of ../rising/prefix.py. Costs stay below 2^35 and blocks below 2^17 entries, so sums fit. */
#include "kernels.h"

typedef struct { int64_t size, guesses, discount; } Shape;

enum { RUN = 64 };
typedef struct { int64_t *out, *behind, *behind_wider; Shape shape, wider; int64_t n, sum; } Run;

INLINE int fits(index_t n, index_t mask) { return (n & mask) + RUN <= mask + 1; }

/* The sum is -1 if the shape must change. What was written is then written again. */
INLINE void run_body(Run *run) {
    const Shape shape = run->shape, wider = run->wider;
    int64_t *restrict out = run->out, sum = 0, changes = 0, n = run->n;
    const int64_t *restrict behind = run->behind, *restrict behind_wider = run->behind_wider;
    int64_t above = shape.guesses * (n + 1) - shape.discount;
    int64_t above_wider = wider.guesses * (n + 1) - wider.discount;
    for (int i = 0; i < RUN; i++, n++, above += shape.guesses, above_wider += wider.guesses) {
        const int64_t below = n - shape.size + behind[i];
        changes |= (above > below) | (above_wider <= n - wider.size + behind_wider[i]);
        sum += out[i] = LESSER(below, above_wider);
    }
    run->sum = changes ? -1 : sum;
}
DISPATCHED(fill_run, run_body, Run)

KERNEL(prefix_fill) {
    BUFFER(shape_list); BUFFER(ring);
    index_t at, n, end;
    if (!PyArg_ParseTuple(args, "y*nw*nn", &shape_list, &at, &ring, &n, &end)) return NULL;
    const Shape *shapes = shape_list.buf;
    int64_t *costs = ring.buf, total = 0;
    index_t lowest = at, highest = at, mask = ITEMS(ring, int64_t) - 1;
    while (n < end) {
        if (at < 0 || at + 2 > ITEMS(shape_list, Shape) || shapes[at + 1].size >= n)
            return Py_BuildValue("nnni", lowest, lowest, highest, -1);
        const Shape shape = shapes[at], wider = shapes[at + 1];
        lowest = LESSER(lowest, at);
        highest = GREATER(highest, at);
        /* A run of entries that all keep this shape has no branch, and so becomes vector code. */
        while (n + RUN <= end && shape.size >= RUN && fits(n, mask) &&
               fits(n - shape.size - 1, mask) && fits(n - wider.size - 1, mask)) {
            Run run = {costs + (n & mask), costs + ((n - shape.size - 1) & mask),
                       costs + ((n - wider.size - 1) & mask), shape, wider, n};
            fill_run(&run);
            if (run.sum < 0) break;
            total += run.sum, n += RUN;
        }
        for (const index_t stop = LESSER(n + RUN, end); n < stop; n++) {
            int64_t below = n - shape.size + costs[(n - shape.size - 1) & mask];
            int64_t above_wider = wider.guesses * (n + 1) - wider.discount;
            if (shape.guesses * (n + 1) - shape.discount > below) {
                at--;
                break;
            }
            if (above_wider <= n - wider.size + costs[(n - wider.size - 1) & mask]) {
                at++;
                break;
            }
            total += costs[n & mask] = LESSER(below, above_wider);
        }
    }
    return Py_BuildValue("nnnL", at, lowest, highest, (long long)total);
}
