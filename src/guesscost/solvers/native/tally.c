/* `tally` of core/pricing.py, for a strategy whose guesses are listed, or else for bisection. */
#define LIMBS 2
#include "curves.h"

typedef struct {
    Series lower, higher, hit, weights;
    int threshold;
    index_t first; /* The index from which listed guesses count. */
    wide worst, total, weight;
    index_t dearest;
} Tally;

INLINE void reach_outcome(Tally *tally, index_t outcome, wide paid) {
    const wide weight = series_at(&tally->weights, outcome);
    tally->total += weight * paid;
    tally->weight += weight;
    if (paid > tally->worst || (paid == tally->worst && outcome > tally->dearest))
        tally->worst = paid, tally->dearest = outcome;
}

/* It calls itself for the shorter side, so that the stack stays shallow. */
static void play(Tally *tally, const int32_t *guesses, index_t lo, index_t hi, wide paid) {
    while (lo < hi) {
        const index_t x = guesses ? tally->first + *guesses : (lo + hi - 1) / 2;
        const int32_t *below = guesses ? guesses + 1 : NULL,
                      *above = below ? below + (x - lo) : NULL;
        const wide lower = paid + series_at(&tally->lower, x);
        const wide higher = paid + series_at(&tally->higher, x);
        if (!tally->threshold) reach_outcome(tally, x, paid + series_at(&tally->hit, x));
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

KERNEL(tally) {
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
        {weight_nodes.buf, weights.buf}, threshold, lo, .worst = -1,
    };
    Py_BEGIN_ALLOW_THREADS
    play(&tally, guesses.len ? guesses.buf : NULL, lo, hi, 0);
    Py_END_ALLOW_THREADS
    return Py_BuildValue("NNNn", wide_to_python(tally.worst), wide_to_python(tally.total),
                         wide_to_python(tally.weight), tally.dearest);
}
