/* `solve_level` of ../near_optimal/, vectorised over the runs of one length, and its `guess`. */
#include "kernels.h"

enum { STRIP = 128 }; /* Runs solved together, few enough for their band to stay in the cache. */
enum { SCAN = 65000, MOST_LEVELS = 64 };

typedef struct {
    index_t width, band, finer_width, finer_cells, finer_scans;
    double *lower, *higher, *hit, *starts, *ends; /* Gathered for this level's guesses. */
    int32_t *finer_los, *finer_his;
    const double *finer_costs;
    double *costs, *scans;
    uint16_t *roots;
    int mean;
} Level;

INLINE void try_offset(const Level *level, index_t first, index_t runs, index_t length,
                       index_t offset, double *restrict best, double *restrict roots, int mean) {
    const index_t x = first + offset;
    const double *below = level->costs + offset * level->width + first;
    const double *above = level->costs + (length - offset - 1) * level->width + x + 1;
    const double *lower = level->lower + x, *higher = level->higher + x, *hit = level->hit + x;
    const double *starts = level->starts + first, *ends = level->ends + first;
    const double root = (double)offset;
    for (index_t i = 0; i < runs; i++) {
        double cost;
        if (mean) {
            cost = (below[i] + (lower[i] * (ends[i + offset] - starts[i]) + hit[i])) +
                   (above[i] + higher[i] * (ends[i + length] - starts[i + offset + 1]));
        } else {
            cost = GREATER(below[i] + lower[i], above[i] + higher[i]);
            cost = GREATER(cost, hit[i]);
        }
        double so_far = best[i], its_root = roots[i];
        roots[i] = cost < so_far ? root : its_root;
        best[i] = cost < so_far ? cost : so_far;
    }
}

INLINE void try_scan(const Level *level, index_t first, index_t runs, index_t length, index_t scan,
                     double *restrict best, double *restrict roots, int mean) {
    const index_t upward = scan % 2, width = level->width;
    const double *stop = level->scans + 2 * scan * width + first + (upward ? 0 : length);
    const double *through = stop + width,
                 *rest = level->costs + (length - 1) * width + first + upward;
    const double *weights = upward ? level->ends + first + length : level->starts + first;
    const double root = (double)(SCAN + scan), sign = upward ? 1 : -1;
    for (index_t i = 0; i < runs; i++) {
        double cost = mean ? stop[i] + through[i] * (sign * weights[i]) + rest[i]
                           : GREATER(stop[i], through[i] + rest[i]);
        double so_far = best[i], its_root = roots[i];
        roots[i] = cost < so_far ? root : its_root;
        best[i] = cost < so_far ? cost : so_far;
    }
}

INLINE void solve_strip(const Level *level, index_t first, index_t runs, index_t length, int mean) {
    double best[STRIP], roots[STRIP] = {0};
    index_t solved[STRIP], unsolved = 0, middle = (length - 1) / 2;
    for (index_t i = 0; i < runs; i++) {
        index_t lo = level->finer_los[first + i], hi = level->finer_his[first + i + length];
        solved[i] = (hi - lo) * level->finer_width + lo;
        unsolved += solved[i] >= level->finer_cells;
        best[i] = length ? INFINITY : mean ? 0 : -INFINITY;
    }
    for (index_t turn = middle; unsolved && turn < middle + length; turn++) {
        index_t offset = turn < length ? turn : middle - 1 - (turn - length);
        try_offset(level, first, runs, length, offset, best, roots, mean);
    }
    for (index_t scan = 0; unsolved && length && scan < level->finer_scans; scan++)
        try_scan(level, first, runs, length, scan, best, roots, mean);
    for (index_t i = 0, cell = length * level->width + first; i < runs; i++, cell++) {
        int inherited = solved[i] < level->finer_cells;
        level->costs[cell] = inherited ? level->finer_costs[solved[i]] : best[i];
        if (!inherited) level->roots[cell] = (uint16_t)roots[i];
    }
}

INLINE void solve_strips(const Level *level) {
    for (index_t first = (level->width - 1) / STRIP * STRIP; first >= 0; first -= STRIP)
        for (index_t length = 0; length <= level->band && first + length < level->width; length++) {
            const index_t runs = LESSER(STRIP, level->width - length - first);
            if (level->mean) solve_strip(level, first, runs, length, 1);
            else solve_strip(level, first, runs, length, 0);
        }
}

DISPATCHED(solve_level, solve_strips, const Level)

static void join_finer_scans(const Level *level, const double *finer) {
    for (index_t scan = 0; scan < level->finer_scans; scan++) {
        const double *stops = finer + 2 * scan * level->finer_width;
        const double *throughs = stops + level->finer_width;
        for (index_t leaf = 0, step = scan % 2 ? 1 : -1; leaf < level->width; leaf++) {
            const index_t lo = level->finer_los[leaf], hi = level->finer_his[leaf];
            index_t at = step > 0 ? lo : hi;
            double stop = stops[at], through = throughs[at];
            for (at += step; lo <= at && at <= hi; at += step) {
                stop = level->mean ? stop + stops[at] : GREATER(stop, through + stops[at]);
                through += throughs[at];
            }
            level->scans[2 * scan * level->width + leaf] = stop;
            level->scans[(2 * scan + 1) * level->width + leaf] = through;
        }
    }
}

static void add_own_scans(const Level *level) {
    const index_t width = level->width;
    const double *starts = level->starts, *ends = level->ends, *costs = level->costs;
    double *down = level->scans + 2 * level->finer_scans * width + 1, *up = down - 1 + 2 * width;
    for (index_t x = 0; x + 1 < width; x++) {
        const double lower = level->lower[x], higher = level->higher[x], hit = level->hit[x];
        if (level->mean) {
            const double both = hit + lower * ends[x] - higher * starts[x + 1];
            down[x] = both + higher * ends[x + 1] + costs[x + 1];
            up[x] = both - lower * starts[x] + costs[x];
        } else {
            down[x] = GREATER(hit, higher + costs[x + 1]);
            up[x] = GREATER(hit, lower + costs[x]);
        }
        down[width + x] = lower, up[width + x] = higher;
    }
}

/* Takes the five columns, each with a cell more than there are values, and then two levels. */
KERNEL(band_level) {
    BUFFER(lower); BUFFER(higher); BUFFER(hit); BUFFER(starts); BUFFER(ends);
    BUFFER(kept); BUFFER(roots); BUFFER(costs); BUFFER(scans);
    BUFFER(finer); BUFFER(finer_roots); BUFFER(finer_costs); BUFFER(finer_scans);
    int mean;
    if (!PyArg_ParseTuple(args, "py*y*y*y*y*y*w*w*w*y*y*y*y*", &mean, &lower, &higher, &hit,
                          &starts, &ends, &kept, &roots, &costs, &scans, &finer, &finer_roots,
                          &finer_costs, &finer_scans))
        return NULL;
    const index_t width = ITEMS(kept, int32_t) + 1, finer_width = ITEMS(finer, int32_t) + 1;
    double *gathered = malloc(width * (5 * sizeof(double) + 2 * sizeof(int32_t)));
    if (!gathered) return PyErr_NoMemory();
    int32_t *places = (int32_t *)(gathered + 5 * width);
    Level level = {
        width, ITEMS(costs, double) / width - 1, finer_width, ITEMS(finer_costs, double),
        ITEMS(finer_scans, double) / (2 * finer_width), gathered, gathered + width,
        gathered + 2 * width, gathered + 3 * width, gathered + 4 * width, places, places + width,
        finer_costs.buf, costs.buf, scans.buf, roots.buf, mean,
    };
    const int32_t *guesses = kept.buf, *finer_guesses = finer.buf;
    Py_BEGIN_ALLOW_THREADS
    for (int32_t i = 0, place = 0; i < width; i++) {
        const index_t lo = i ? guesses[i - 1] + 1 : 0;
        const index_t hi = i + 1 < width ? guesses[i] : ITEMS(lower, double) - 1;
        while (place + 1 < finer_width && finer_guesses[place] < lo) place++;
        level.finer_los[i] = place;
        while (place + 1 < finer_width && finer_guesses[place] < hi) place++;
        level.finer_his[i] = place;
        level.lower[i] = ((double *)lower.buf)[hi];
        level.higher[i] = ((double *)higher.buf)[hi];
        level.hit[i] = ((double *)hit.buf)[hi];
        level.starts[i] = ((double *)starts.buf)[lo];
        level.ends[i] = ((double *)ends.buf)[hi];
    }
    join_finer_scans(&level, finer_scans.buf);
    solve_level(&level);
    add_own_scans(&level);
    Py_END_ALLOW_THREADS
    free(gathered);
    return Py_NewRef(Py_None);
}

typedef struct { Py_buffer guesses, roots; index_t band; } Solved;

/* How many of a level's guesses are below x. Level 0 has them all. */
static index_t below(const Solved *levels, index_t level, index_t x) {
    const int32_t *guesses = levels[level].guesses.buf;
    index_t lo = level ? 0 : x, hi = level ? ITEMS(levels[level].guesses, int32_t) : x;
    while (lo < hi) {
        const index_t middle = (lo + hi) / 2;
        if (guesses[middle] < x) lo = middle + 1;
        else hi = middle;
    }
    return lo;
}

static index_t guess(const Solved *levels, index_t lo, index_t hi) {
    for (index_t level = 0;; level++) {
        const index_t first = below(levels, level, lo), length = below(levels, level, hi) - first;
        if (length > levels[level].band) continue;
        const index_t width = ITEMS(levels[level].guesses, int32_t) + 1;
        const index_t root = ((const uint16_t *)levels[level].roots.buf)[length * width + first];
        if (root < SCAN) return ((const int32_t *)levels[level].guesses.buf)[first + root];
        const index_t finer = (root - SCAN) / 2, upward = (root - SCAN) % 2;
        const index_t step = upward ? below(levels, finer, lo) : below(levels, finer, hi) - 1;
        return ((const int32_t *)levels[finer].guesses.buf)[step];
    }
}

/* It calls itself for the shorter side, so that the stack stays shallow. */
static void list(const Solved *levels, index_t origin, index_t lo, index_t hi, int32_t *out) {
    while (lo < hi) {
        const index_t x = guess(levels, lo, hi);
        *out++ = (int32_t)(x - origin);
        if (x - lo < hi - x) {
            list(levels, origin, lo, x, out);
            out += x - lo, lo = x + 1;
        } else {
            list(levels, origin, x + 1, hi, out + (x - lo));
            hi = x;
        }
    }
}

KERNEL(band_guesses) {
    BUFFER(out);
    PyObject *given;
    index_t lo, count = 0;
    if (!PyArg_ParseTuple(args, "O!nw*", &PyList_Type, &given, &lo, &out)) return NULL;
    Solved levels[MOST_LEVELS];
    while (count < LESSER(PyList_Size(given), MOST_LEVELS) &&
           PyArg_ParseTuple(PyList_GetItem(given, count), "y*ny*", &levels[count].guesses,
                            &levels[count].band, &levels[count].roots))
        count++;
    if (!PyErr_Occurred()) list(levels, lo, lo, lo + ITEMS(out, int32_t), out.buf);
    while (count--) {
        PyBuffer_Release(&levels[count].guesses);
        PyBuffer_Release(&levels[count].roots);
    }
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}
