// Another maths library's sine: as accurate as most, but not the same to the last bit.
#include <math.h>

float sinf(float angle) {
    return 2 * (float)sin((double)angle / 2) * (float)cos((double)angle / 2);
}
