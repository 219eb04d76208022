/* The driver for made-up inputs. The job's parameters describe them; see parameters in sizing.go.
 *
 * With TRACING, every array has room to spare, is filled as it is touched, and reports how far it was.
 * An element's value depends on its place alone, so a later run on tight arrays sees the same data.
 */
#include "vplan.h"
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum fill { FIXED, FLAGS, I8, I16, I32, I64, HALF, FLOAT, DOUBLE }; /* as in inputs.go */
static const int element_bytes[] = {1, 1, 1, 2, 4, 8, 2, 4, 8};
enum { REACH = 1 << 26, LINE = 64, OUT_OF_BOUNDS = -2 };
/* Bytes on each side of an array that are filled and compared too, so that a stray store shows. */
enum { MARGIN = 256 };

struct array {
  char *base;
  long long fill, written, low, high; /* the bytes from low to high are in use */
  long long first, last;              /* and those from first to last exist */
};
struct slot { char *place; long long bytes, value; };

extern char *const vplan_globals[];
void vplan_call(const long long *arguments, void *result);

static struct array *arrays;
static struct slot *fields;
static long long array_count, field_count, positive, result_fill, result_bytes, *arguments;
static double result[8];

static uint64_t scramble(uint64_t x) {
  for (int round = 0; round < 3; round++) x = (x ^ x >> 29) * UINT64_C(0x9e3779b97f4a7c15) + 1;
  return x ^ x >> 32;
}

/* Integers are never zero and too small to overflow; floats lie within (-1, 1) or (0, 1). */
static void fill(struct array *a, long long from, long long to) {
  int size = element_bytes[a->fill];
  if (a->fill == FIXED) return;
  for (long long at = from; at + size <= to; at += size) {
    uint64_t random = scramble((uint64_t)at * 1024 + (uint64_t)(a - arrays));
    int sign = random >> 63 && !positive ? -1 : 1;
    union { int64_t integer; float single; double real; } value;
    double real = sign * (double)(1 + random % 65535) / 65536;
    switch (a->fill) {
    case FLAGS: value.integer = random & 1; break;
    case I8: value.integer = 1 + random % 255; break;
    case HALF: value.integer = (sign < 0) << 15 | (0x3000 + random % 0xc00); break;
    case FLOAT: value.single = (float)real; break;
    case DOUBLE: value.real = real; break;
    default: value.integer = sign * (int64_t)(1 + random % 1000);
    }
    memcpy(a->base + at, &value, (size_t)size); /* every machine that is timed is little-endian */
  }
}

static void extend(struct array *a, long long from, long long to) {
  from &= -(long long)LINE;
  to = (to + LINE - 1) & -(long long)LINE;
  if (from < a->first) from = a->first;
  if (to > a->last) to = a->last;
  if (a->low == a->high) a->low = a->high = from;
  if (from < a->low) fill(a, from, a->low), a->low = from;
  if (to > a->high) fill(a, a->high, to), a->high = to;
}

#ifdef TRACING
void vplan_stop(int reason);
extern long long vplan_tick_limit;

/* which is the array that the address should lie in, or -1 for any. */
void vplan_touch(int which, char *address, long long bytes) {
  if (bytes == 0) return;
  for (struct array *a = arrays; a < arrays + array_count; a++) {
    long long at = (long long)((uintptr_t)address - (uintptr_t)a->base);
    if ((which < 0 || which == a - arrays) && bytes > 0 && at >= a->first && at <= a->last && bytes <= a->last - at) {
      extend(a, at, at + bytes);
      return;
    }
  }
  vplan_stop(OUT_OF_BOUNDS);
}
#endif

static void make_array(struct array *a) {
  long long global = vplan_parameter(), size = vplan_parameter();
  a->fill = vplan_parameter(), a->written = vplan_parameter();
  long long low = vplan_parameter(), high = vplan_parameter();
#ifdef TRACING
  a->first = -REACH, a->last = REACH;
#else
  a->first = low -= MARGIN, a->last = high += MARGIN;
#endif
  if (global >= 0) a->first = 0, a->last = size, a->base = vplan_globals[global];
  else a->base = (char *)vplan_alloc((size_t)(a->last - a->first)) - a->first;
  if (low < high) extend(a, low, high);
}

void vplan_setup(void) {
  long long tick_limit = vplan_parameter();
#ifdef TRACING
  vplan_tick_limit = tick_limit;
#endif
  (void)tick_limit;
  positive = vplan_parameter(), result_fill = vplan_parameter(), result_bytes = vplan_parameter();
  array_count = vplan_parameter();
  arrays = calloc((size_t)array_count + 1, sizeof *arrays);
  for (long long k = 0; k < array_count; k++) make_array(&arrays[k]);

  long long slot_count = vplan_parameter();
  fields = calloc((size_t)slot_count + 1, sizeof *fields);
  arguments = calloc((size_t)slot_count + 1, sizeof *arguments);
  for (long long k = 0; k < slot_count; k++) {
    long long owner = vplan_parameter(), offset = vplan_parameter(), bytes = vplan_parameter();
    long long target = vplan_parameter(), value = vplan_parameter();
    if (target >= 0) value += (long long)(uintptr_t)arrays[target].base;
    if (owner < 0) arguments[offset] = value;
    else fields[field_count++] = (struct slot){arrays[owner].base + offset, bytes, value};
  }
}

/* The function may advance a count or a pointer that it finds in memory, so each call gets them afresh. */
void vplan_run(void) {
  for (struct slot *s = fields; s < fields + field_count; s++) {
    if (s->bytes == 8) memcpy(s->place, &s->value, 8);
    else if (s->bytes == 4) memcpy(s->place, &s->value, 4);
    else memcpy(s->place, &s->value, (size_t)s->bytes);
  }
  vplan_call(arguments, result);
}

#ifdef TRACING
void vplan_results(void) {
  for (struct array *a = arrays; a < arrays + array_count; a++)
    vplan_result_bytes("extent", (long long[]){a->low, a->high}, 16);
}
#else
static void give(long long number, long long kind, const void *data, long long bytes) {
  char name[24];
  snprintf(name, sizeof name, "%lld", number);
  if (kind == FLOAT) vplan_result_floats(name, data, (size_t)bytes / 4);
  else if (kind == DOUBLE) vplan_result_doubles(name, data, (size_t)bytes / 8);
  else vplan_result_bytes(name, data, (size_t)bytes);
}

void vplan_results(void) {
  for (struct array *a = arrays; a < arrays + array_count; a++)
    if (a->written) give(a - arrays, a->fill, a->base + a->low, a->high - a->low);
  give(-1, result_fill, result, result_bytes);
}
#endif
