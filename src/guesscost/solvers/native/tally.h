/* `tally` of core/pricing.py, for a strategy whose guesses are listed, or else for bisection.
 * The including file gives the LIMBS and the NAME. */
#include "curves.h"

typedef struct {
    Series lower, higher, hit, weights;
    int threshold;
    index_t first; /* The index from which listed guesses count. */
    Number worst, total, weight;
    index_t dearest;
} Tally;

INLINE void reach_outcome(Tally *tally, index_t outcome, Number paid) {
    const Number weight = series_at(&tally->weights, outcome);
    tally->total = add(tally->total, mul(weight, paid));
    tally->weight = add(tally->weight, weight);
    if (less(tally->worst, paid) || (!less(paid, tally->worst) && outcome > tally->dearest))
        tally->worst = paid, tally->dearest = outcome;
}

/* It calls itself for the shorter side, so that the stack stays shallow. */
static void play(Tally *tally, const int32_t *guesses, index_t lo, index_t hi, Number paid) {
    while (lo < hi) {
        const index_t x = guesses ? tally->first + *guesses : (lo + hi - 1) / 2;
        const int32_t *below = guesses ? guesses + 1 : NULL,
                      *above = below ? below + (x - lo) : NULL;
        const Number lower = add(paid, series_at(&tally->lower, x));
        const Number higher = add(paid, series_at(&tally->higher, x));
        if (!tally->threshold) reach_outcome(tally, x, add(paid, series_at(&tally->hit, x)));
        if (x - lo < hi - x) {
            play(tally, below, lo, x, lower);
            lo = x + 1, paid = higher, guesses = above;
        } else {
            play(tally, above, x + 1, hi, higher);
            hi = x, paid = lower, guesses = below;
        }
    }
    if (tally->threshold) reach_outcome(tally, lo, paid);
}

PyObject *NAME(PyObject *Py_UNUSED(module), PyObject *args) {
    BUFFER(guesses); BUFFER(lower_nodes); BUFFER(lower); BUFFER(higher_nodes); BUFFER(higher);
    BUFFER(hit_nodes); BUFFER(hit); BUFFER(weight_nodes); BUFFER(weights);
    index_t lo, hi;
    int threshold;
    if (!PyArg_ParseTuple(args, "y*nnpy*y*y*y*y*y*y*y*", &guesses, &lo, &hi, &threshold,
                          &lower_nodes, &lower, &higher_nodes, &higher, &hit_nodes, &hit,
                          &weight_nodes, &weights))
        return NULL;
    Tally tally = {
        {lower_nodes.buf, lower.buf}, {higher_nodes.buf, higher.buf}, {hit_nodes.buf, hit.buf},
        {weight_nodes.buf, weights.buf}, threshold, lo, .worst = number(-1),
    };
    Py_BEGIN_ALLOW_THREADS
    play(&tally, guesses.len ? guesses.buf : NULL, lo, hi, number(0));
    Py_END_ALLOW_THREADS
    const Py_ssize_t size = sizeof(Number);
    return Py_BuildValue("y#y#y#n", &tally.worst, size, &tally.total, size, &tally.weight, size,
                         tally.dearest);
}
