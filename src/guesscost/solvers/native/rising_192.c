#define LIMBS 3
#define NAME py_rising_192
#include "rising.h"
