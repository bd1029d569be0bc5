/* What the kernels share. Each speeds up the Python file or folder of its name, which explains
 * the method and gives the same results, though often in another order of work. They need GCC or
 * Clang on a 64-bit little-endian machine; where the build fails, the package installs without
 * them. */
#include <pyconfig.h>
#ifndef Py_GIL_DISABLED /* Free-threaded Python has no stable ABI. */
#define Py_LIMITED_API 0x030B0000
#endif
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In some 3.12 headers these take no reference, and a wheel built there would crash 3.11. */
#undef Py_RETURN_NONE
#undef Py_RETURN_TRUE
#undef Py_RETURN_FALSE

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "128-bit numbers are exchanged with Python in little-endian order"
#endif

#ifdef _WIN32 /* It has no aligned_alloc that free can undo. Alignment is only for speed. */
#define aligned_alloc(alignment, size) malloc(size)
#endif

/* Python's buffers are only sure to be aligned to 8 bytes. */
typedef __int128 wide __attribute__((aligned(8)));
typedef Py_ssize_t index_t;

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define INLINE static inline __attribute__((always_inline))
/* A buffer that is released however the function returns. */
#define BUFFER(name) Py_buffer name __attribute__((cleanup(PyBuffer_Release))) = {0}
#define ITEMS(buffer, type) ((buffer).len / (index_t)sizeof(type))

enum { BASELINE, AVX2, AVX512 };
extern int instruction_set;

/* Define `name(job)`, which runs `body(job)` as compiled for the best instruction set at hand. */
#ifdef __x86_64__
#define DISPATCHED(name, body, type)                                                       \
    __attribute__((target("avx512f,avx512vl,avx512bw,avx512dq"))) static void name##_512(  \
        type *job) { body(job); }                                                          \
    __attribute__((target("avx2"))) static void name##_256(type *job) { body(job); }       \
    static void name(type *job) {                                                          \
        if (instruction_set == AVX512) name##_512(job);                                    \
        else if (instruction_set == AVX2) name##_256(job);                                 \
        else body(job);                                                                    \
    }
#else
#define DISPATCHED(name, body, type) \
    static void name(type *job) { body(job); }
#endif

PyObject *wide_to_python(wide number);

#define KERNELS(each)                                                                     \
    each(rising_128) each(rising_192) each(rising_384) each(rising_2048)                  \
    each(prefix_fill) each(tally_128) each(tally_384) each(band_guesses)                      \
    each(quadratic_start) each(quadratic_panel) each(quadratic_sides) each(cubic_tiles)   \
    each(budget_row) each(budget_search) each(band_level)
#define KERNEL(name) PyObject *py_##name(PyObject *Py_UNUSED(module), PyObject *args)
#define DECLARE(name) KERNEL(name);
KERNELS(DECLARE)
