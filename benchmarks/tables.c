/* The baselines: the cubic and the quadratic table as one would plainly write them.
 *
 *     tables cubic|quadratic N [FILE]
 *
 * prints the game's worst case on 1..N. A wrong guess x costs x, or line x of FILE. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef long long Cost;

#define MAX(a, b) ((a) > (b) ? (a) : (b))

static void *zeros(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) perror("tables"), exit(1);
    return memory;
}

static Cost cubic(int n, const Cost *price) {
    Cost (*table)[n + 1] = zeros(n + 1, sizeof *table);
    for (int lo = n - 1; lo >= 0; lo--)
        for (int hi = lo + 2; hi <= n; hi++) {
            Cost best = price[lo] + table[lo + 1][hi];
            for (int x = lo + 1; x < hi; x++) {
                Cost cost = price[x] + MAX(table[lo][x], table[x + 1][hi]);
                if (cost < best) best = cost;
            }
            table[lo][hi] = best;
        }
    return table[0][n];
}

/* For any prices: a sliding-window minimum on either side of the crossing. */
static Cost quadratic(int n, const Cost *price) {
    Cost (*table)[n + 1] = zeros(n + 1, sizeof *table);
    int (*windows)[n + 1] = zeros(n + 1, sizeof *windows), *window = zeros(n + 1, sizeof(int));
    int *firsts = zeros(n + 1, sizeof(int)), *lasts = zeros(n + 1, sizeof(int));
#define LEFT(x) (price[x] + table[lo][x])
#define RIGHT(x) (price[x] + table[(x) + 1][hi])
    for (int lo = n - 1; lo >= 0; lo--) {
        int crossing = lo, first = 0, last = 0;
        window[last++] = lo;
        for (int hi = lo + 2; hi <= n; hi++) {
            int *right = windows[hi];
            while (last > first && LEFT(window[last - 1]) >= LEFT(hi - 1)) last--;
            window[last++] = hi - 1;
            while (lasts[hi] > firsts[hi] && RIGHT(right[lasts[hi] - 1]) >= RIGHT(lo)) lasts[hi]--;
            right[lasts[hi]++] = lo;
            while (table[lo][crossing] < table[crossing + 1][hi]) crossing++;
            while (window[first] < crossing) first++;
            while (firsts[hi] < lasts[hi] && right[firsts[hi]] >= crossing) firsts[hi]++;
            Cost best = LEFT(window[first]);
            if (firsts[hi] < lasts[hi] && RIGHT(right[firsts[hi]]) < best)
                best = RIGHT(right[firsts[hi]]);
            table[lo][hi] = best;
        }
    }
    return table[0][n];
}

/* For the price x alone: the left side only rises, so it needs no window, and 32 bits do. */
static Cost rising(int n) {
    int (*table)[n + 1] = zeros(n + 1, sizeof *table), *window = zeros(n + 1, sizeof(int));
    for (int hi = 2; hi <= n; hi++) {
        int *column = table[hi], x = hi - 1, first = 0, last = 0;
        window[last++] = hi - 1;
        for (int lo = hi - 2; lo >= 0; lo--) {
            while (x > lo && table[x - 1][lo] >= column[x]) x--;
            while (last > first &&
                   window[last - 1] + column[window[last - 1] + 1] >= lo + column[lo + 1])
                last--;
            window[last++] = lo;
            while (first < last && window[first] >= x) first++;
            int best = x + table[x][lo];
            if (first < last && window[first] + column[window[first] + 1] < best)
                best = window[first] + column[window[first] + 1];
            column[lo] = best + 1;
        }
    }
    return table[n][0];
}

int main(int argc, char **argv) {
    if (argc < 3) return fputs("usage: tables cubic|quadratic N [FILE]\n", stderr), 2;
    int n = atoi(argv[2]);
    Cost *price = zeros(n, sizeof(Cost));
    FILE *file = argc > 3 ? fopen(argv[3], "r") : NULL;
    for (int x = 0; x < n; x++) {
        price[x] = x + 1;
        if (argc > 3 && (!file || fscanf(file, "%lld", &price[x]) != 1)) return perror(argv[3]), 2;
    }
    printf("%lld\n", !strcmp(argv[1], "cubic") ? cubic(n, price) : file ? quadratic(n, price) : rising(n));
}
