/* `Curve.at` of core/curves.py, on a series as `series.py` in this folder packs it. */
#include "numbers.h"

enum { POLYNOMIAL, SUM, PRODUCT, MIN, MAX, QUOTIENT, PIECES, LIST, LIST_64, LIST_32 };

typedef struct { int32_t operation, first_number, numbers, first_part, parts; } Node;
typedef struct { const Node *nodes; const Number *numbers; } Series;

static Number compound_at(const Series *series, const Node *node, int64_t index);

static inline Number node_at(const Series *series, const Node *node, int64_t index) {
    const Number *numbers = series->numbers + node->first_number;
    if (node->operation == LIST_32) return number(((const int32_t *)numbers)[index]);
    if (node->operation == LIST_64) return number(((const int64_t *)numbers)[index]);
    if (node->operation != POLYNOMIAL) return compound_at(series, node, index);
    Number result = numbers[0];
    for (int i = 1; i < node->numbers; i++) result = add(times(result, index), numbers[i]);
    return result;
}

static Number compound_at(const Series *series, const Node *node, int64_t index) {
    const Number *numbers = series->numbers + node->first_number;
    const Node *parts = series->nodes + node->first_part;
    if (node->operation == LIST) return numbers[index];
    if (node->operation == PIECES) {
        int lo = 0;
        for (int hi = node->numbers; lo < hi;) {
            int middle = (lo + hi) / 2;
            if (less(number(index), numbers[middle])) hi = middle;
            else lo = middle + 1;
        }
        return node_at(series, parts + lo, index);
    }
    Number result = node_at(series, parts, index);
    if (node->operation == QUOTIENT) {
        if (!negative(result)) return quotient(result, numbers[0]);
        return sub(number(-1), quotient(sub(number(-1), result), numbers[0]));
    }
    for (int i = 1; i < node->parts; i++) {
        Number next = node_at(series, parts + i, index);
        if (node->operation == SUM) result = add(result, next);
        else if (node->operation == PRODUCT) result = mul(result, next);
        else result = node->operation == MIN ? lesser(result, next) : greater(result, next);
    }
    return result;
}

INLINE Number series_at(const Series *series, int64_t index) {
    return node_at(series, series->nodes, index);
}
