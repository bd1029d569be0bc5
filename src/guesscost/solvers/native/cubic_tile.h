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

INLINE void NAMED(fill_for)(const Job *job, int mean) {
    const index_t size = job->side + 1, top = job->row * TILE, left = job->column * TILE;
    const NUMBER *lower = job->columns, *higher = lower + size, *hit = higher + size;
    const NUMBER *starts = hit + size, *ends = starts + size;
    NUMBER (*table)[job->side + PADDING] = job->table;
    NUMBER (*best)[TILE] = job->scratch, (*belows)[TILE] = best + TILE;
    NUMBER (*aboves)[TILE] = belows + TILE;
    for (int i = 0; i < TILE; i++)
        for (int j = 0; j < TILE; j++) best[i][j] = NONE;

    /* Guesses in the tiles between the two ends: both sides are finished. */
    for (index_t from = top + TILE; from < left; from += TILE) {
        for (int i = 0; i < TILE; i++)
            for (int j = 0; j < TILE; j++)
                belows[i][j] = BELOW(top + i, from + j, table[top + i][from + j]);
        for (int i = 0; i < TILE; i++)
            for (int j = 0; j < TILE; j++)
                aboves[i][j] = ABOVE(from + i, left + j, table[from + i + 1][left + j]);
        if (!mean && from + TILE == left) aboves[TILE - 1][0] = 0;
        NAMED(multiply)(best, belows, aboves, mean);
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
}

/* `mean` becomes a constant, so each objective gets loops of its own. */
INLINE void NAMED(fill)(const Job *job) {
    if (job->mean) NAMED(fill_for)(job, 1);
    else NAMED(fill_for)(job, 0);
}

#undef NUMBER
#undef NONE
#undef NAMED
