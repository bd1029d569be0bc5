#define LIMBS 2
#define NAME py_tally_128
#include "tally.h"
