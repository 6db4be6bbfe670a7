// Fixed-point numbers, which give the same bits on every compiler and processor. Header-only.
#ifndef INSTEP_FIXED_H
#define INSTEP_FIXED_H

#include "base.h"

// Q16.16: the value times 65,536.
typedef int32_t instep_fix;

#define INSTEP_FIX_ONE 65536

typedef struct instep_vec2 {
    instep_fix x, y;
} instep_vec2;

#endif
