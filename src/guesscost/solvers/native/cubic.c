/* One tile of the table of cubic.py. Python hands out the tiles to its threads. */
#include "kernels.h"

enum { TILE = 64, PADDING = 8 };

typedef struct {
    void *table, *scratch;
    const void *columns; /* The five of `Columns`, each padded to side + 1. */
    index_t side, row, column;
    int mean;
} Job;

#define NUMBER double
#define NONE INFINITY
#define NAMED(name) name##_double
#include "cubic_tile.h"

#define NUMBER wide
#define NONE ((wide)1 << 126)
#define NAMED(name) name##_wide
#include "cubic_tile.h"

DISPATCHED(fill_vectorised, fill_double, Job)

KERNEL(cubic_tile) {
    BUFFER(table); BUFFER(columns);
    Job job;
    int is_wide;
    if (!PyArg_ParseTuple(args, "w*y*nppnn", &table, &columns, &job.side, &is_wide, &job.mean,
                          &job.row, &job.column))
        return NULL;
    job.table = table.buf;
    job.columns = columns.buf;
    job.scratch = aligned_alloc(64, 3 * TILE * TILE * (is_wide ? sizeof(wide) : sizeof(double)));
    if (!job.scratch) return PyErr_NoMemory();
    Py_BEGIN_ALLOW_THREADS
    if (is_wide) fill_wide(&job);
    else fill_vectorised(&job);
    Py_END_ALLOW_THREADS
    free(job.scratch);
    return Py_NewRef(Py_None);
}
