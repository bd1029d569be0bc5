/* The extension module: its table of functions, 128-bit conversions and the instruction set. */
#include "kernels.h"

int instruction_set = BASELINE;
static const char *const SET_NAMES[] = {"baseline", "avx2", "avx512"};

PyObject *wide_to_python(wide number) {
    if (number == (long long)number) return PyLong_FromLongLong((long long)number);
    char digits[40]; /* Numbers this large are costs and indexes, so never negative. */
    snprintf(digits, sizeof digits, "%llx%016llx", (unsigned long long)(number >> 64),
             (unsigned long long)number);
    return PyLong_FromString(digits, NULL, 16);
}

static PyObject *py_instruction_set(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
    return PyUnicode_FromString(SET_NAMES[instruction_set]);
}

#define ENTRY(name) {#name, py_##name, METH_VARARGS, NULL},
static PyMethodDef methods[] = {KERNELS(ENTRY) ENTRY(instruction_set){NULL, NULL, 0, NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "kernels", .m_methods = methods};

PyMODINIT_FUNC PyInit_kernels(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) instruction_set = AVX2;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq"))
        instruction_set = AVX512;
#endif
    /* Lets the tests reach the code that older processors run. */
    const char *cap = getenv("GUESSCOST_INSTRUCTION_SET");
    for (int set = 0; cap && set < instruction_set; set++)
        if (!strcmp(cap, SET_NAMES[set])) instruction_set = set;
    PyObject *module = PyModule_Create(&definition);
#ifdef Py_GIL_DISABLED /* The kernels keep no state: they work on the buffers that they are given. */
    if (module) PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED);
#endif
    return module;
}
