#define LIMBS 6
#define NAME py_tally_384
#include "tally.h"
