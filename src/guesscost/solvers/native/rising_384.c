#define LIMBS 6
#define NAME py_rising_384
#include "rising.h"
