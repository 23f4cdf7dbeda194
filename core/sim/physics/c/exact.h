/* Maths that gives the same bits on every machine: see exact.c. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

#define PI 3.141592653589793

static inline double lesser(double a, double b) { return a < b ? a : b; }
static inline double greater(double a, double b) { return a > b ? a : b; }
static inline double magnitude(double x) { return __builtin_fabs(x); }
static inline double root(double x) { return __builtin_sqrt(x); }
static inline double length_of(double x, double y) { return root(x * x + y * y); }

/* NaN becomes `low`, so the result is always safe to make an index of. */
static inline double clamp(double x, double low, double high) {
    return lesser(greater(x, low), high);
}

static inline double round_down(double x) {
    if (!(magnitude(x) < 0x1p52)) return x;
    double whole = (double)(int64_t)x;
    return whole > x ? whole - 1 : whole;
}

EXPORT double exact_sin(double x);
EXPORT double exact_cos(double x);
EXPORT double exact_exp(double x);
EXPORT double exact_log(double x);
EXPORT double exact_atan2(double y, double x);
EXPORT double exact_pow(double x, double y);
void headings(const double *x, const double *y, double *degrees, int count);
