/* `_solve_level` of near_optimal.py, vectorised over the runs of one length. */
#include "kernels.h"

enum { STRIP = 128 }; /* Runs solved together, few enough for their band to stay in the cache. */
enum { SCAN_UP = 65535, SCAN_DOWN = 65534 };

typedef struct { double up, down, higher, lower, weight_up, weight_down; } Scan;

typedef struct {
    index_t width, band, finer_width, finer_cells;
    double *lower, *higher, *hit, *starts, *ends; /* Gathered for this level's guesses. */
    index_t *finer_los, *finer_his;
    const double *finer_costs;
    double *costs;
    uint16_t *roots;
    int mean;
    const double *columns; /* The five of `Columns`, each padded to `size`. */
    index_t size;
    const int32_t *guesses;
    Scan *blocks; /* From each guess up to the next. */
} Level;

INLINE index_t lo_of(const Level *level, index_t i) { return i ? level->guesses[i - 1] + 1 : 0; }

INLINE index_t hi_of(const Level *level, index_t i) {
    return i + 1 < level->width ? level->guesses[i] : level->size - 1;
}

INLINE Scan joined(Scan a, Scan b, int mean) {
    return (Scan){
        mean ? a.up + a.higher * b.weight_up + b.up : GREATER(a.up, a.higher + b.up),
        mean ? b.down + b.lower * a.weight_down + a.down : GREATER(b.down, b.lower + a.down),
        a.higher + b.higher, a.lower + b.lower,
        a.weight_up + b.weight_up, a.weight_down + b.weight_down,
    };
}

static Scan scan_of(const Level *level, index_t lo, index_t hi) {
    const double *lower = level->columns, *higher = lower + level->size, *hit = higher + level->size;
    const double *starts = hit + level->size, *ends = starts + level->size;
    Scan scan = {0};
    for (index_t x = lo; x < hi; x++) { /* For the worst case, every weight is zero. */
        Scan one = {
            lower[x] * (ends[x] - starts[x]) + hit[x],
            higher[x] * (ends[x + 1] - starts[x + 1]) + hit[x],
            higher[x], lower[x], starts[x + 1] - starts[x], ends[x + 1] - ends[x],
        };
        scan = joined(scan, one, level->mean);
    }
    return scan;
}

INLINE void try_scans(const Level *level, index_t first, index_t length, Scan *scan, double *best,
                      double *root) {
    const double *starts = level->columns + 3 * level->size, *ends = starts + level->size;
    index_t lo = lo_of(level, first), hi = hi_of(level, first + length);
    *scan = length ? joined(*scan, level->blocks[first + length - 1], level->mean)
                   : scan_of(level, lo, hi);
    double up = scan->up + scan->higher * (ends[hi] - starts[hi]);
    double down = scan->down + scan->lower * (ends[lo] - starts[lo]);
    if (up < *best) *best = up, *root = SCAN_UP;
    if (down < *best) *best = down, *root = SCAN_DOWN;
}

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

INLINE void solve_strip(const Level *level, index_t first, index_t runs, index_t length,
                        Scan *scans) {
    double best[STRIP], roots[STRIP] = {0};
    index_t solved[STRIP], unsolved = 0, middle = (length - 1) / 2;
    for (index_t i = 0; i < runs; i++) {
        index_t lo = level->finer_los[first + i], hi = level->finer_his[first + i + length];
        solved[i] = (hi - lo) * level->finer_width + lo;
        unsolved += solved[i] >= level->finer_cells;
        best[i] = length ? INFINITY : level->mean ? 0 : -INFINITY;
    }
    for (index_t turn = middle; unsolved && turn < middle + length; turn++) {
        index_t offset = turn < length ? turn : middle - 1 - (turn - length);
        if (level->mean) try_offset(level, first, runs, length, offset, best, roots, 1);
        else try_offset(level, first, runs, length, offset, best, roots, 0);
    }
    for (index_t i = 0, cell = length * level->width + first; i < runs; i++, cell++) {
        int inherited = solved[i] < level->finer_cells;
        if (level->finer_cells) try_scans(level, first + i, length, scans + i, best + i, roots + i);
        level->costs[cell] = inherited ? level->finer_costs[solved[i]] : best[i];
        if (!inherited) level->roots[cell] = (uint16_t)roots[i];
    }
}

INLINE void solve_strips(const Level *level) {
    Scan scans[STRIP];
    for (index_t first = (level->width - 1) / STRIP * STRIP; first >= 0; first -= STRIP)
        for (index_t length = 0; length <= level->band && first + length < level->width; length++)
            solve_strip(level, first, LESSER(STRIP, level->width - length - first), length, scans);
}

DISPATCHED(solve_level, solve_strips, const Level)

KERNEL(band_level) {
    BUFFER(columns); BUFFER(kept); BUFFER(costs); BUFFER(roots); BUFFER(finer); BUFFER(finer_costs);
    int mean;
    if (!PyArg_ParseTuple(args, "y*py*w*w*y*y*", &columns, &mean, &kept, &costs, &roots, &finer,
                          &finer_costs))
        return NULL;
    const index_t size = ITEMS(columns, double) / 5, width = ITEMS(kept, int32_t) + 1;
    double *gathered = malloc(5 * width * sizeof(double));
    index_t *places = malloc(2 * width * sizeof(index_t));
    Scan *blocks = malloc(width * sizeof(Scan));
    const int fine = gathered && places && blocks;
    if (fine) {
        Level level = {
            width, ITEMS(costs, double) / width - 1, ITEMS(finer, int32_t) + 1,
            ITEMS(finer_costs, double), gathered, gathered + width, gathered + 2 * width,
            gathered + 3 * width, gathered + 4 * width, places, places + width,
            finer_costs.buf, costs.buf, roots.buf, mean, columns.buf, size, kept.buf, blocks,
        };
        const double (*all)[size] = columns.buf;
        const int32_t *finer_guesses = finer.buf;
        Py_BEGIN_ALLOW_THREADS
        for (index_t i = 0, place = 0, finer_count = level.finer_width - 1; i < width; i++) {
            index_t lo = lo_of(&level, i), hi = hi_of(&level, i);
            if (i && finer_count) blocks[i - 1] = scan_of(&level, lo - 1, hi);
            while (place < finer_count && finer_guesses[place] < lo) place++;
            level.finer_los[i] = place;
            while (place < finer_count && finer_guesses[place] < hi) place++;
            level.finer_his[i] = place;
            level.lower[i] = all[0][hi];
            level.higher[i] = all[1][hi];
            level.hit[i] = all[2][hi];
            level.starts[i] = all[3][lo];
            level.ends[i] = all[4][hi];
        }
        solve_level(&level);
        Py_END_ALLOW_THREADS
    }
    free(gathered);
    free(places);
    free(blocks);
    return fine ? Py_NewRef(Py_None) : PyErr_NoMemory();
}
