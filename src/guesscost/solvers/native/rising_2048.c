#define LIMBS 32
#define NAME py_rising_2048
#include "rising.h"
