/* Some tiles along one diagonal of the table of cubic.py. Python hands them out to its threads. */
#include "kernels.h"

enum { TILE = 64, PADDING = 8 };

typedef struct {
    void *table, *scratch, *floors;
    const void *columns; /* The five of `Columns`, each padded to side + 1. */
    index_t side, row, column;
    int mean;
} Job;

#define NUMBER double
#define NONE INFINITY
#define SLACK(cost) ((cost) * 1e-12) /* Far more than rounding can move a floor. */
#define NAMED(name) name##_double
#include "cubic_tile.h"

#define NUMBER wide
#define NONE ((wide)1 << 126)
#define SLACK(cost) 0
#define NAMED(name) name##_wide
#include "cubic_tile.h"

DISPATCHED(fill_vectorised, fill_double, Job)

KERNEL(cubic_tiles) {
    BUFFER(table); BUFFER(columns); BUFFER(floors);
    Job job;
    int is_wide;
    index_t distance, first, end;
    if (!PyArg_ParseTuple(args, "w*y*w*nppnnn", &table, &columns, &floors, &job.side, &is_wide,
                          &job.mean, &distance, &first, &end))
        return NULL;
    job.table = table.buf;
    job.columns = columns.buf;
    job.floors = floors.buf;
    job.scratch = aligned_alloc(64, 3 * TILE * TILE * (is_wide ? sizeof(wide) : sizeof(double)));
    if (!job.scratch) return PyErr_NoMemory();
    Py_BEGIN_ALLOW_THREADS
    for (job.row = first; job.row < end; job.row++) {
        job.column = job.row + distance;
        if (is_wide) fill_wide(&job);
        else fill_vectorised(&job);
    }
    Py_END_ALLOW_THREADS
    free(job.scratch);
    return Py_NewRef(Py_None);
}
