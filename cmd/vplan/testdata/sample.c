// sample.ll is this file after
//   clang -O2 -march=x86-64-v3 -gline-tables-only -fdebug-compilation-dir=. -fno-discard-value-names \
//     -flto=thin -S -emit-llvm

void saxpy(float *restrict y, const float *restrict x, float a, long n) {
  for (long i = 0; i < n; i++)
    y[i] += a * x[i];
}

int sum(const int *x, long n) {
  int total = 0;
  for (long i = 0; i < n; i++)
    total += x[i];
  return total;
}

void chase(int *a, const int *next, long n) {
  for (long i = 0; i < n; i++)
    a[next[i]] += 1;
}

void clip(int *out, const int *in, long n) {
  for (long i = 0; i < n; i++)
    if (in[i] > 0)
      out[i] = in[i];
}

void twice(int *restrict a, short *restrict b, long n) {
  for (long i = 0; i < n; i++)
    a[i] *= 3;
  for (long i = 0; i < n; i++)
    b[i] += 1;
}
