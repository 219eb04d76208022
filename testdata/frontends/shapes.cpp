// Exceptions, virtual calls, templates and atomics around three loops.
struct Shape {
  virtual ~Shape();
  virtual float area() const = 0;
};

struct Square : Shape {
  float side;
  float area() const override;
};

float Square::area() const { return side * side; }

struct TooLarge { float total; };

float total_area(Shape *const *shapes, int n, int *failures) {
  float total = 0;
  try {
    for (int i = 0; i < n; i++) {
      total += shapes[i]->area();
      if (total > 1e6f) throw TooLarge{total};
    }
  } catch (const TooLarge &e) {
    __atomic_fetch_add(failures, 1, __ATOMIC_RELAXED);
    return e.total;
  }
  return total;
}

template <typename T> static void scale(T *__restrict out, const T *in, T by, long n) {
  for (long i = 0; i < n; i++) out[i] = in[i] * by;
}

void double_all(int *out, const int *in, long n) { scale(out, in, 2, n); }

long double wide_sum(const long double *x, int n) {
  long double sum = 0.5L;
  for (int i = 0; i < n; i++) sum += x[i];
  return sum;
}
