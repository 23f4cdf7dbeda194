/* Sine, arctangent, exponential and logarithm from their power series.
 *
 * C libraries round these differently. Here they are made of + - * / and the square root, which
 * IEEE 754 defines to the bit, so they agree everywhere as long as nothing is fused or reordered.
 */
#include "exact.h"

#define NOT_A_NUMBER __builtin_nan("")
#define INFINITE __builtin_inf()
/* The logarithm of 2, in a short part that multiplies exactly, and the rest. */
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33

typedef union {
    double number;
    uint64_t bits;
} Bits;

/* clang-format off */
static const double SINE[] = {
    -1 / 6., 1 / 120., -1 / 5040., 1 / 362880., -1 / 39916800., 1 / 6227020800.,
    -1 / 1307674368000., 1 / 355687428096000.};
static const double COSINE[] = {
    -1 / 2., 1 / 24., -1 / 720., 1 / 40320., -1 / 3628800., 1 / 479001600., -1 / 87178291200.,
    1 / 20922789888000.};
static const double ODD[] = {
    1 / 3., 1 / 5., 1 / 7., 1 / 9., 1 / 11., 1 / 13., 1 / 15., 1 / 17., 1 / 19., 1 / 21.,
    1 / 23., 1 / 25.};
/* clang-format on */

/* terms[0] * x + terms[1] * x^2 + ... */
static inline double series(const double *terms, int count, double x) {
    double sum = 0;
#pragma GCC unroll 12
    while (count--) sum = (sum + terms[count]) * x;
    return sum;
}

/* The sine of an angle that is turned on by some quarters of a circle. */
static double sine(double x, int quarters) {
    if (!(magnitude(x) < INFINITE)) return NOT_A_NUMBER;
    while (magnitude(x) > 0x1p50) x -= round_down(x / (4 * PI)) * (2 * PI) * 2;
    if (!(magnitude(x) < INFINITE)) x = 0;
    /* Half of pi is taken away in parts, the first three short enough to multiply exactly. */
    double k = round_down(x * (2 / PI) + 0.5);
    x = x - k * 0x1.921fb4p0 - k * 0x1.4442dp-24 - k * 0x1.846988p-48 - k * 0x1.8cc51701b839ap-72;
    int64_t quarter = (int64_t)k + quarters;
    double value = quarter & 1 ? 1 + series(COSINE, 8, x * x) : x + x * series(SINE, 8, x * x);
    return quarter & 2 ? -value : value;
}

double exact_sin(double x) { return sine(x, 0); }
double exact_cos(double x) { return sine(x, 1); }

/* The slope is measured from 0, 1/2 or 1, whichever is nearest. There are no branches, so that the
 * compiler can work on several at once. */
static inline double arctangent(double y, double x) {
    double across = magnitude(y), along = magnitude(x);
    double low = lesser(across, along), high = greater(across, along);
    double from = (4 * low > high ? 0.5 : 0) + (4 * low > 3 * high ? 0.5 : 0);
    double rest = (low - from * high) / (high > 0 ? high + from * low : 1);
    double angle = from > 0.5 ? PI / 4 : from > 0 ? 0.4636476090008061 : 0;
    /* The series is summed in three parts, which do not have to wait for each other. */
    double square = -rest * rest, shift = square * square * (square * square);
    double tail = series(ODD + 4, 4, square) + shift * series(ODD + 8, 4, square);
    angle += rest + rest * (series(ODD, 4, square) + shift * tail);
    angle = across > along ? PI / 2 - angle : angle;
    angle = x < 0 ? PI - angle : angle;
    return y < 0 ? -angle : angle;
}

/* Unlike C's, it takes -0 for 0: which of the two an operation gives can depend on the machine. */
double exact_atan2(double y, double x) {
    if (x != x || y != y) return NOT_A_NUMBER;
    if (greater(magnitude(x), magnitude(y)) < 0x1p1020) return arctangent(y, x);
    bool tall = magnitude(y) == INFINITE, wide = magnitude(x) == INFINITE;
    double scale = tall || wide ? 0 : 1 / 16.;
    double angle = arctangent(tall ? 1 : magnitude(y) * scale, wide ? clamp(x, -1, 1) : x * scale);
    return y < 0 ? -angle : angle;
}

void headings(const double *x, const double *y, double *restrict degrees, int count) {
    for (int at = 0; at < count; at++) degrees[at] = arctangent(y[at], x[at]) * (180 / PI);
}

static double power_of_two(int exponent) {
    return (Bits){.bits = (uint64_t)(exponent + 1023) << 52}.number;
}

double exact_exp(double x) {
    if (x != x) return NOT_A_NUMBER;
    x = clamp(x, -750, 710);
    int twos = (int)round_down(x / (LN2_HIGH + LN2_LOW) + 0.5);
    double rest = x - twos * LN2_HIGH - twos * LN2_LOW, sum = 1;
    for (int term = 14; term > 0; term--) sum = 1 + sum * rest / term;
    return sum * power_of_two(twos / 2) * power_of_two(twos - twos / 2);
}

double exact_log(double x) {
    if (!(x > 0 && x < INFINITE)) return x == 0 ? -INFINITE : x > 0 ? x : NOT_A_NUMBER;
    int lift = x < 0x1p-1000 ? 100 : 0;
    Bits parts = {.number = x * power_of_two(lift)};
    int twos = (int)(parts.bits >> 52) - 1023 - lift;
    parts.bits = (parts.bits & 0xfffffffffffff) | 0x3ff0000000000000;
    if (parts.number > 1.4142) parts.number /= 2, twos++;
    double ratio = (parts.number - 1) / (parts.number + 1);
    double rest = 2 * (ratio + ratio * series(ODD, 10, ratio * ratio));
    return twos * LN2_HIGH + (rest + twos * LN2_LOW);
}

/* Whole powers are multiplied out, so that 2 to the 10th is 1024 and nothing near it. */
double exact_pow(double x, double y) {
    if (x == 1 || y == 0) return 1;
    if (x != x || y != y) return NOT_A_NUMBER;
    double whole = round_down(lesser(magnitude(y), 0x1p62)), result = 1;
    double fraction = whole < 0x1p62 ? magnitude(y) - whole : 0;
    if (fraction > 0) {
        double base = x == -INFINITE ? INFINITE : x;
        result = fraction == 0.5 ? root(base) : exact_exp(fraction * exact_log(base));
        x = base;
    }
    for (uint64_t bits = (uint64_t)whole; bits; bits >>= 1, x *= x)
        if (bits & 1) result *= x;
    return y < 0 ? 1 / result : result;
}

/* One of the functions above over arrays, in place: `first` holds the results. */
EXPORT void exact_each(int function, double *first, const double *second, int64_t count) {
    for (int64_t at = 0; at < count; at++) {
        double a = first[at];
        first[at] = function == 0   ? exact_sin(a)
                    : function == 1 ? exact_cos(a)
                    : function == 2 ? exact_exp(a)
                    : function == 3 ? exact_log(a)
                    : function == 4 ? exact_atan2(a, second[at])
                                    : exact_pow(a, second[at]);
    }
}
