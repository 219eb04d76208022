// blas.ll comes from this file:
//   clang -O2 -march=skylake-avx512 -gline-tables-only -fno-discard-value-names -flto=thin -S -emit-llvm blas.c
#include <stddef.h>

float dot(const float *a, const float *b, size_t n) {
#pragma clang fp reassociate(on)
  float s = 0;
  for (size_t i = 0; i < n; i++)
    s += a[i] * b[i];
  return s;
}

void axpy(double *y, const double *x, double alpha, size_t n) {
  for (size_t i = 0; i < n; i++)
    y[i] += alpha * x[i];
}

void histogram(unsigned *restrict bins, const unsigned char *restrict samples, size_t n) {
  for (size_t i = 0; i < n; i++)
    bins[samples[i]]++;
}
