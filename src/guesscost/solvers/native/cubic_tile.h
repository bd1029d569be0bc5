/* The body of cubic.c, once for each NUMBER type. NONE is above every sum. */

#define JOIN(a, b) (mean ? (a) + (b) : GREATER(a, b))
/* `_below` and `_above` of cubic.py, for sides that are not empty. */
#define BELOW(lo, x, cost) \
    (mean ? (cost) + lower[x] * (ends[x] - starts[lo]) + hit[x] : GREATER(lower[x] + (cost), hit[x]))
#define ABOVE(x, hi, cost) ((cost) + (mean ? higher[x] * (ends[hi] - starts[(x) + 1]) : higher[x]))

/* best = min(best, belows joined with aboves), with a block of `best` held in registers. */
INLINE void NAMED(multiply)(NUMBER (*restrict best)[TILE], NUMBER (*restrict belows)[TILE],
                            NUMBER (*restrict aboves)[TILE], int mean) {
    enum { ROWS = 2, WIDTH = sizeof(NUMBER) == 8 ? 32 : 2 };
    for (int left = 0; left < TILE; left += WIDTH)
        for (int top = 0; top < TILE; top += ROWS) {
            NUMBER block[ROWS][WIDTH];
            for (int i = 0; i < ROWS; i++)
                for (int j = 0; j < WIDTH; j++) block[i][j] = best[top + i][left + j];
            for (int x = 0; x < TILE; x++)
                for (int j = 0; j < WIDTH; j++)
                    for (int i = 0; i < ROWS; i++) {
                        NUMBER cost = JOIN(belows[top + i][x], aboves[x][left + j]);
                        block[i][j] = LESSER(block[i][j], cost);
                    }
            for (int i = 0; i < ROWS; i++)
                for (int j = 0; j < WIDTH; j++) best[top + i][left + j] = block[i][j];
        }
}

INLINE void NAMED(improve)(NUMBER *restrict best, NUMBER below, const NUMBER *restrict aboves,
                           int mean) {
    for (int j = 0; j < TILE; j++) {
        NUMBER cost = JOIN(below, aboves[j]);
        best[j] = LESSER(best[j], cost);
    }
}

/* For the mean, most products of two tiles cannot improve any cell; see docs/internals/algorithm.md.
 * A finished tile keeps floors for its terms: below(lo, x) >= by_lo[lo] + below_by_x[x], and
 * above(x, hi) >= above_by_x[x] + by_hi[hi]. */
typedef struct {
    NUMBER by_lo[TILE], below_by_x[TILE], above_by_x[TILE], by_hi[TILE];
} NAMED(Floors);

/* terms[j][i] >= across[j] + rows[i], with equality for the middle i. */
INLINE void NAMED(split)(NUMBER (*restrict terms)[TILE], NUMBER *restrict rows,
                         NUMBER *restrict across) {
    for (int j = 0; j < TILE; j++) across[j] = terms[j][TILE / 2];
    for (int i = 0; i < TILE; i++) rows[i] = NONE;
    for (int j = 0; j < TILE; j++) {
        const NUMBER taken = across[j] + SLACK(across[j]);
        for (int i = 0; i < TILE; i++) rows[i] = LESSER(rows[i], terms[j][i] - taken);
    }
}

/* Both have a row for each x. */
INLINE void NAMED(keep_floors)(NAMED(Floors) *floors, NUMBER (*belows)[TILE],
                               NUMBER (*aboves)[TILE]) {
    NAMED(split)(belows, floors->by_lo, floors->below_by_x);
    NAMED(split)(aboves, floors->by_hi, floors->above_by_x);
}

/* Whether each cell is at most every term of its row, and of its column, within its own tile. */
INLINE int NAMED(ends_lose)(NUMBER (*restrict best)[TILE], NUMBER (*restrict belows)[TILE],
                            NUMBER (*restrict aboves)[TILE]) {
    NUMBER by_lo[TILE], by_hi[TILE];
    int64_t failed = 0;
    for (int j = 0; j < TILE; j++) by_lo[j] = by_hi[j] = NONE;
    for (int x = 0; x < TILE; x++)
        for (int j = 0; j < TILE; j++) {
            by_lo[j] = LESSER(by_lo[j], belows[x][j]);
            by_hi[j] = LESSER(by_hi[j], aboves[x][j]);
        }
    for (int i = 0; i < TILE; i++)
        for (int j = 0; j < TILE; j++) failed |= best[i][j] > LESSER(by_lo[i], by_hi[j]);
    return !failed;
}

INLINE NUMBER NAMED(least_sum)(const NUMBER *a, const NUMBER *b) {
    NUMBER least[8];
    for (int j = 0; j < 8; j++) least[j] = NONE;
    for (int from = 0; from < TILE; from += 8)
        for (int j = 0; j < 8; j++) least[j] = LESSER(least[j], a[from + j] + b[from + j]);
    for (int j = 1; j < 8; j++) least[0] = LESSER(least[0], least[j]);
    return least[0];
}

/* Whether rows[i] + columns[j] + more lies clearly above every best[i][j]. */
INLINE int NAMED(all_above)(NUMBER (*restrict best)[TILE], const NUMBER *rows,
                            const NUMBER *columns, NUMBER more) {
    for (int step = 0; step < TILE; step++) {
        const int i = step * 37 % TILE; /* Far-flung rows find a failure soonest. */
        const NUMBER row = rows[i] + more;
        int64_t failed = 0;
        for (int j = 0; j < TILE; j++) failed |= row + columns[j] < best[i][j] + SLACK(best[i][j]);
        if (failed) return 0;
    }
    return 1;
}

INLINE void NAMED(fill_for)(const Job *job, int mean) {
    const index_t size = job->side + 1, top = job->row * TILE, left = job->column * TILE;
    const NUMBER *lower = job->columns, *higher = lower + size, *hit = higher + size;
    const NUMBER *starts = hit + size, *ends = starts + size;
    NUMBER (*table)[job->side + PADDING] = job->table;
    NUMBER (*best)[TILE] = job->scratch, (*belows)[TILE] = best + TILE;
    NUMBER (*aboves)[TILE] = belows + TILE;
    NAMED(Floors) (*floors)[job->side / TILE] = job->floors;
    for (int i = 0; i < TILE; i++)
        for (int j = 0; j < TILE; j++) best[i][j] = NONE;

    /* Guesses in the tiles between the two ends: both sides are finished. The likeliest tile goes
     * first, so that the cells are nearly final when the others are weighed against them. */
    const index_t between = job->column - job->row - 1;
    NUMBER least[GREATER(between, 1)], lowest = NONE;
    index_t likeliest = 0;
    for (index_t at = 0; mean && at < between; at++) {
        const NAMED(Floors) *a = &floors[job->row][job->row + 1 + at];
        const NAMED(Floors) *b = &floors[job->row + 1 + at][job->column];
        least[at] = NAMED(least_sum)(a->below_by_x, b->above_by_x);
        if (least[at] < lowest) lowest = least[at], likeliest = at;
    }
    for (index_t step = 0; step < 2 * between; step++) {
        const index_t at = likeliest + (step % 2 ? -(step + 1) / 2 : step / 2);
        if (at < 0 || at >= between) continue;
        const index_t tile = job->row + 1 + at, from = tile * TILE;
        if (mean && step && NAMED(all_above)(best, floors[job->row][tile].by_lo,
                                             floors[tile][job->column].by_hi, least[at]))
            continue;
        for (int i = 0; i < TILE; i++)
            for (int j = 0; j < TILE; j++)
                belows[i][j] = BELOW(top + i, from + j, table[top + i][from + j]);
        for (int i = 0; i < TILE; i++)
            for (int j = 0; j < TILE; j++)
                aboves[i][j] = ABOVE(from + i, left + j, table[from + i + 1][left + j]);
        if (!mean && from + TILE == left) aboves[TILE - 1][0] = 0;
        NAMED(multiply)(best, belows, aboves, mean);
    }

    /* Mostly no guess near an end can do better, even if its short side were free. The cells
     * then keep the recurrence as they are. */
    if (mean && between > 0) {
        for (int i = 0; i < TILE; i++) memcpy(&table[top + i][left], best[i], sizeof best[i]);
        for (int i = 0; i < TILE; i++)
            for (int j = 0; j < TILE; j++) {
                aboves[i][j] = ABOVE(top + i, left + j, table[top + i + 1][left + j]);
                belows[j][i] = BELOW(top + i, left + j, best[i][j]);
            }
        if (NAMED(ends_lose)(best, belows, aboves)) {
            NAMED(keep_floors)(&floors[job->row][job->column], belows, aboves);
            return;
        }
    }

    /* Guesses near either end: one side lies in this very tile, so go cell by cell. */
    NUMBER (*near_hi)[TILE] = belows;
    for (int i = 0; i < TILE && top < left; i++)
        for (int j = 0; j < TILE; j++)
            near_hi[i][j] = j <= i                 ? NONE
                            : j == i + 1 && !mean ? 0
                                                  : ABOVE(left + i, left + j, table[left + i + 1][left + j]);
    for (int i = TILE - 1; i >= 0; i--) {
        index_t lo = top + i;
        NUMBER *row = table[lo];
        for (int j = 0; j < TILE; j++)
            aboves[i][j] = left + j <= lo               ? NONE
                           : left + j == lo + 1 && !mean ? 0
                                                        : ABOVE(lo, left + j, table[lo + 1][left + j]);
        for (index_t x = lo; x < top + TILE; x++) {
            if (top == left && x > lo) row[x] = best[i][x - left];
            NUMBER below = x == lo && !mean ? hit[x] : BELOW(lo, x, row[x]);
            NAMED(improve)(best[i], below, aboves[x - top], mean);
        }
        for (index_t x = left; x < left + TILE && top < left; x++) {
            row[x] = best[i][x - left];
            NAMED(improve)(best[i], BELOW(lo, x, row[x]), near_hi[x - left], mean);
        }
    }
    if (!mean || top == left) return;
    for (int i = 0; i < TILE; i++)
        for (int j = 0; j < TILE; j++) belows[j][i] = BELOW(top + i, left + j, best[i][j]);
    NAMED(keep_floors)(&floors[job->row][job->column], belows, aboves);
}

/* `mean` becomes a constant, so each objective gets loops of its own. */
INLINE void NAMED(fill)(const Job *job) {
    if (job->mean) NAMED(fill_for)(job, 1);
    else NAMED(fill_for)(job, 0);
}

#undef NUMBER
#undef NONE
#undef SLACK
#undef NAMED
