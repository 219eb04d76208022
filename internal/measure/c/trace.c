/* Counts what an instrumented build does while a driver runs it. */
#include "vplan.h"
#include <setjmp.h>

enum tick { ENTERING, CHOSEN_LOOP, OUTER_LOOP, OTHER_LOOP }; /* as in instrument.go */
enum { TOO_LONG = -1 };

/* As in the type counts, in sizing.go. */
static struct { long long entries, iterations, others, stop; } counts;
static long long ticks;
static int entering;
static jmp_buf abandon;
long long vplan_tick_limit = -1;

void vplan_stop(int reason) {
  counts.stop = reason;
  longjmp(abandon, 1);
}

void vplan_tick(int kind) {
  if (ticks++ == vplan_tick_limit) vplan_stop(TOO_LONG);
  if (kind == CHOSEN_LOOP) counts.iterations++, counts.entries += entering;
  counts.others += kind == OTHER_LOOP;
  entering = kind == ENTERING;
}

void trace_setup(void) { vplan_setup(); }

void trace_run(void) {
  if (!setjmp(abandon)) vplan_run();
}

void trace_results(void) {
  vplan_result_bytes("counts", &counts, sizeof counts);
#ifdef TRACING /* the made-up driver adds the extent of each array */
  vplan_results();
#endif
}
