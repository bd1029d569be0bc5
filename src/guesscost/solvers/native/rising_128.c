#define LIMBS 2
#define NAME py_rising_128
#include "rising.h"
