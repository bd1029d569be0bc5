/* `fill` of ../rising/prefix.py. Costs stay below 2^35 and blocks below 2^17 entries, so sums fit. */
#include "kernels.h"

typedef struct { int64_t size, guesses, discount; } Shape;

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
        for (; n < end; n++) {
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
