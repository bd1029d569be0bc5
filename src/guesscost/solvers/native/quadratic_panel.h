/* The body of quadratic.c, once for each NUMBER type. NONE is above every sum. */

/* A row's C(lo, x) for the x of one panel, and the least of price(x) + C(lo, x) among them. */
typedef struct { NUMBER *costs, least; } NAMED(Chunk);
/* A column's window holds price(x) + C(x + 1, hi), rising from the first entry to the last. */
typedef struct { NUMBER cost; index_t x; } NAMED(Entry);
typedef struct { NAMED(Entry) *first, *end; } NAMED(Window);

/* Each row lies somewhere else in memory, so ask for the next one's parts ahead of time. */
INLINE void NAMED(prefetch)(const Sweep *sweep, const Worker *worker, index_t panel, index_t lo) {
    const NAMED(Chunk) *chunks = (NAMED(Chunk) *)sweep->chunks + lo * sweep->panel_count;
    index_t front = sweep->crossings[lo] / PANEL;
    for (int i = 0; i < PANEL; i += 64 / sizeof(NUMBER)) {
        __builtin_prefetch(chunks[front].costs + i);
        if (front + 1 < panel) __builtin_prefetch(chunks[front + 1].costs + i);
        if (worker->free_chunks) __builtin_prefetch((NUMBER *)worker->free_chunks + i, 1);
    }
    __builtin_prefetch(chunks[panel - 1].costs + PANEL - 1);
    for (index_t i = front; lo && i <= panel; i += 4)
        __builtin_prefetch(chunks - sweep->panel_count + i);
}

INLINE int NAMED(fill_row)(Sweep *sweep, Worker *worker, NAMED(Window) *windows,
                           const NUMBER *prices, NUMBER hit, index_t panel, index_t lo) {
    NUMBER (*table)[STRIDE] = worker->table;
    NAMED(Chunk) *chunks = (NAMED(Chunk) *)sweep->chunks + lo * sweep->panel_count;
    const index_t base = panel * PANEL, end = LESSER(base + PANEL, sweep->count + 1);
    const index_t old_crossing = lo < base ? sweep->crossings[lo] : lo;
    const NUMBER price = prices[lo];
    NUMBER *row = table[lo], *front = NULL;
    NUMBER shorter = lo < base ? chunks[panel - 1].costs[PANEL - 1] : 0;
    /* The row's window is a queue of two stacks: `suffix` holds the least from each x before
     * `pivot` onward, and `recent` the least of what came later. */
    NUMBER suffix[PANEL], recent = NONE;
    index_t crossing = old_crossing, pivot = crossing;
    for (index_t hi = GREATER(base, lo + 1); hi < end; hi++) {
        index_t column = hi - base;
        for (;; crossing++) {
            if (__builtin_expect(crossing >= pivot, 0)) {
                index_t chunk = crossing / PANEL;
                NUMBER least = NONE;
                for (index_t later = chunk + 1; later < panel; later++)
                    least = LESSER(least, chunks[later].least);
                if (chunk == panel) recent = NONE;
                front = chunk < panel ? chunks[chunk].costs : row;
                pivot = LESSER((chunk + 1) * PANEL, hi);
                for (index_t x = pivot - 1; x >= crossing; x--) {
                    NUMBER cost = prices[x] + front[(size_t)x % PANEL];
                    suffix[(size_t)x % PANEL] = least = LESSER(least, cost);
                }
            }
            if (front[(size_t)crossing % PANEL] >= table[crossing + 1][column]) break;
        }
        NUMBER best = LESSER(suffix[(size_t)crossing % PANEL], recent);
        NUMBER beneath = table[lo + 1][column];
        NAMED(Window) window = windows[column];
        while (window.first < window.end && window.end[-1].cost >= price + beneath) window.end--;
        *window.end++ = (NAMED(Entry)){price + beneath, lo};
        while (window.first < window.end && window.first->x >= crossing) window.first++;
        windows[column] = window;
        if (window.first < window.end) best = LESSER(best, window.first->cost);
        if (hi == lo + 1) best = hit;
        shorter = GREATER(shorter, beneath);
        if (__builtin_expect(best > shorter, 0)) {
            if (!record(sweep->panels + panel, best, lo, hi)) return 0;
            shorter = best;
        }
        row[column] = shorter;
        recent = LESSER(recent, prices[hi] + shorter); /* The prices have one spare entry. */
    }
    for (index_t passed = old_crossing / PANEL; passed < LESSER(crossing / PANEL, panel); passed++)
        push(&worker->free_chunks, chunks[passed].costs);
    sweep->crossings[lo] = crossing;
    if (panel + 1 == sweep->panel_count) return 1;
    chunks[panel] = (NAMED(Chunk)){take_chunk(worker, PANEL * sizeof(NUMBER)), recent};
    return chunks[panel].costs && memcpy(chunks[panel].costs, row, PANEL * sizeof(NUMBER));
}

static void NAMED(fill_panel)(Sweep *sweep, const NUMBER *prices, const NUMBER *hits,
                              index_t panel) {
    /* Panels end in order, so this worker's last one is over. The rows of its table from this
     * panel's first column on are still all zero, as the empty ranges need. */
    Worker *worker = sweep->workers + panel % sweep->worker_count;
    const index_t count = sweep->count, base = panel * PANEL;
    NAMED(Window) windows[PANEL];
    for (index_t i = 0; i < PANEL; i++)
        windows[i].first = windows[i].end = (NAMED(Entry) *)worker->windows + i * (count | 1);
    index_t ready = panel ? 0 : count;
    for (index_t lo = LESSER(base + PANEL, count) - 1; lo >= 0; lo--) {
        while (ready < count - GREATER(lo - 1, 0) && !sweep->failed)
            if ((ready = sweep->panels[panel - 1].rows_done) <= count - lo) sched_yield();
        if (sweep->failed) return;
        if (0 < lo && lo <= base) NAMED(prefetch)(sweep, worker, panel, lo - 1);
        if (!NAMED(fill_row)(sweep, worker, windows, prices, hits[lo], panel, lo)) sweep->failed = 1;
        if (lo % 64 == 0) sweep->panels[panel].rows_done = count - lo;
    }
}

#undef NUMBER
#undef NONE
#undef NAMED
