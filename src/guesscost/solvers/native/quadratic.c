/* The sweep of quadratic.py, a panel of columns at a time, without keeping the table.
 *
 * A row is needed only from its crossing on, so rows are chunks that are reused once the crossing
 * has passed them. What remains for the plan are the steps: the few ranges that cost more than both
 * ranges one shorter. Any range costs as much as the most expensive step inside it.
 *
 * Python's threads take the panels in order, and each trails the one before it by a few rows. */
#include "kernels.h"

#include <stdatomic.h>
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#define sched_yield SwitchToThread
#else
#include <sched.h>
#include <sys/mman.h>
#endif

enum { PANEL = 128, STRIDE = PANEL + 8, HUGE_PAGE = 2 << 20, MOST_WORKERS = 4 };

typedef struct { wide cost; int32_t lo, hi; } Step;
typedef struct {
    Step *steps; /* With lo falling. */
    index_t count, room;
    _Atomic index_t rows_done; /* Counted from the last row of the whole table. */
    char own_cache_line[96];
} Panel;
typedef struct { void *table, *windows, *free_chunks, *slabs; char own_cache_line[96]; } Worker;
typedef struct {
    index_t count, panel_count, worker_count, *crossings;
    void *chunks;
    _Atomic int failed;
    int is_wide;
    Worker workers[MOST_WORKERS];
    Panel panels[];
} Sweep;

/* Faults on small pages would take as long as the sweep itself. */
static void *pages(size_t size) {
    if (size < HUGE_PAGE) return malloc(size);
    void *memory = aligned_alloc(HUGE_PAGE, (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE);
#ifdef MADV_HUGEPAGE
    if (memory) madvise(memory, size, MADV_HUGEPAGE);
#endif
    return memory;
}

static void push(void **list, void *block) {
    memcpy(block, list, sizeof(void *));
    *list = block;
}

static void *pop(void **list) {
    void *block = *list;
    memcpy(list, block, sizeof(void *));
    return block;
}

static void *take_chunk(Worker *worker, size_t size) {
    if (!worker->free_chunks) {
        char *slab = pages(4 * HUGE_PAGE);
        if (!slab) return NULL;
        push(&worker->slabs, slab);
        for (size_t at = 4 * HUGE_PAGE - size; at; at -= size) push(&worker->free_chunks, slab + at);
    }
    return pop(&worker->free_chunks);
}

static int record(Panel *panel, wide cost, index_t lo, index_t hi) {
    if (panel->count == panel->room) {
        Step *more = realloc(panel->steps, (panel->room * 2 + 1024) * sizeof(Step));
        if (!more) return 0;
        panel->steps = more;
        panel->room = panel->room * 2 + 1024;
    }
    panel->steps[panel->count++] = (Step){cost, (int32_t)lo, (int32_t)hi};
    return 1;
}

#define NUMBER int64_t
#define NONE INT64_MAX
#define NAMED(name) name##_narrow
#include "quadratic_panel.h"

#define NUMBER wide
#define NONE ((wide)1 << 126)
#define NAMED(name) name##_wide
#include "quadratic_panel.h"

static void free_scratch(Sweep *sweep) {
    for (Worker *worker = sweep->workers; worker < sweep->workers + MOST_WORKERS; worker++) {
        while (worker->slabs) free(pop(&worker->slabs));
        free(worker->table);
        free(worker->windows);
        worker->table = worker->windows = NULL;
    }
    free(sweep->crossings);
    free(sweep->chunks);
    sweep->chunks = sweep->crossings = NULL;
}

static void discard(PyObject *capsule) {
    Sweep *sweep = PyCapsule_GetPointer(capsule, NULL);
    free_scratch(sweep);
    for (index_t i = 0; i < sweep->panel_count; i++) free(sweep->panels[i].steps);
    free(sweep);
}

KERNEL(quadratic_start) {
    index_t count, workers;
    int is_wide;
    if (!PyArg_ParseTuple(args, "npn", &count, &is_wide, &workers)) return NULL;
    index_t panels = count / PANEL + 1, size = is_wide ? sizeof(wide) : sizeof(int64_t);
    Sweep *sweep = calloc(1, sizeof(Sweep) + panels * sizeof(Panel));
    if (!sweep) return PyErr_NoMemory();
    sweep->count = count;
    sweep->panel_count = panels;
    sweep->worker_count = workers;
    sweep->is_wide = is_wide;
    sweep->crossings = calloc(count, sizeof(index_t));
    sweep->chunks = pages(count * panels * (size + 8));
    int fine = sweep->crossings && sweep->chunks;
    for (Worker *worker = sweep->workers; worker < sweep->workers + workers; worker++) {
        worker->table = pages((count + 1) * STRIDE * size);
        worker->windows = malloc((count | 1) * PANEL * (size + 8));
        fine = fine && worker->table && worker->windows;
        if (fine) memset(worker->table, 0, (count + 1) * STRIDE * size);
    }
    PyObject *capsule = PyCapsule_New(sweep, NULL, discard);
    if (fine || !capsule) return capsule;
    Py_DECREF(capsule);
    return PyErr_NoMemory();
}

KERNEL(quadratic_panel) {
    BUFFER(prices); BUFFER(hits);
    PyObject *capsule;
    index_t panel;
    if (!PyArg_ParseTuple(args, "Oy*y*n", &capsule, &prices, &hits, &panel)) return NULL;
    Sweep *sweep = PyCapsule_GetPointer(capsule, NULL);
    if (!sweep) return NULL;
    Py_BEGIN_ALLOW_THREADS
    if (sweep->is_wide) fill_panel_wide(sweep, prices.buf, hits.buf, panel);
    else fill_panel_narrow(sweep, prices.buf, hits.buf, panel);
    if (panel + 1 == sweep->panel_count && !sweep->failed) free_scratch(sweep);
    Py_END_ALLOW_THREADS
    return sweep->failed ? PyErr_NoMemory() : Py_NewRef(Py_None);
}

static PyObject *to_list(const wide *numbers, index_t count) {
    PyObject *list = PyList_New(count);
    for (index_t i = 0; list && i < count; i++) {
        PyObject *number = wide_to_python(numbers[i]);
        if (!number || PyList_SetItem(list, i, number)) Py_CLEAR(list);
    }
    return list;
}

KERNEL(quadratic_sides) {
    PyObject *capsule;
    index_t lo, hi;
    if (!PyArg_ParseTuple(args, "Onn", &capsule, &lo, &hi)) return NULL;
    const Sweep *sweep = PyCapsule_GetPointer(capsule, NULL);
    if (!sweep) return NULL;
    index_t size = hi - lo + 1;
    wide *left = calloc(2 * size, sizeof(wide));
    if (!left) return PyErr_NoMemory();
    wide *right = left + size;
    for (const Panel *in = sweep->panels + lo / PANEL; in <= sweep->panels + hi / PANEL; in++)
        for (index_t i = 0; i < in->count && in->steps[i].lo >= lo; i++) {
            Step step = in->steps[i];
            if (step.hi > hi) continue;
            left[step.hi - lo] = GREATER(left[step.hi - lo], step.cost);
            right[step.lo - lo] = GREATER(right[step.lo - lo], step.cost);
        }
    for (index_t i = 1, j = size - 2; i < size; i++, j--) {
        left[i] = GREATER(left[i], left[i - 1]);
        right[j] = GREATER(right[j], right[j + 1]);
    }
    PyObject *sides = Py_BuildValue("NN", to_list(left, size), to_list(right, size));
    free(left);
    return sides;
}
