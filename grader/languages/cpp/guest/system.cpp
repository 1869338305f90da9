// Stands in for the operating system, and turns what would be a crash into an ending with a reason.
// These are made-up answers inside the guest. The host offers nothing but `emit`.
#include "wasi.h"

using namespace __grader;

static Shared &shared = grader_shared;
static unsigned long long elapsed_ns;

void __grader::show(int descriptor, const unsigned char *bytes, size_t count) {
  if (shared.printed_count && shared.printed_to != descriptor) emit(FLUSH);
  shared.printed_to = descriptor;
  shared.activity += count;
  for (size_t place = 0; place < count; place++) {
    char letter = shared.printed[shared.printed_count++] = bytes[place];
    if (shared.printed_count == sizeof shared.printed || (shared.is_eager && !shared.is_recorded && letter == '\n')) emit(FLUSH);
  }
}

// The host types a line at a time.
size_t __grader::take_typed(unsigned char *bytes, size_t most) {
  static int taken;
  if (taken >= shared.typed_count) {
    taken = 0;
    emit(READ);
  }
  size_t count = 0;
  while (count < most && taken < shared.typed_count) bytes[count++] = shared.typed[taken++];
  return count;
}

// Sleeping moves the clock on at once. So does reading it, by a millisecond, so that waiting in a loop ends.
WASI(clock_time_get)(int clock, long long, unsigned long long *now) {
  return *now = (clock == __WASI_CLOCKID_REALTIME) * 1'700'000'000'000'000'000ull + (elapsed_ns += 1'000'000), 0;
}

WASI(poll_oneoff)(const __wasi_subscription_t *wanted, __wasi_event_t *events, int, size_t *count) {
  elapsed_ns += wanted->u.u.clock.timeout;
  return *events = {}, *count = 1, 0;
}

WASI(random_get)(unsigned char *bytes, size_t count) {
  static unsigned state = 1;
  while (count--) *bytes++ = (state = state * 1664525 + 1013904223) >> 24;
  return 0;
}

WASI(sched_yield)() { return 0; }
WASI(environ_sizes_get)(size_t *count, size_t *bytes) { return *count = *bytes = 0; }

extern "C" {

void __imported_wasi_snapshot_preview1_proc_exit(int status) {
  shared.status = status & 255;
  end("exit");
}

clock_t clock() { return (elapsed_ns += 1'000'000) / (1'000'000'000 / CLOCKS_PER_SEC); }
int system(const char *) { return 0; }  // It is nearly always "cls" or "pause".
void abort() { fault("called abort, or threw where nothing may be thrown"); }
void __assert_fail(const char *condition, const char *, int, const char *) { fault("failed its own assert(%s)", condition); }
void __ubsan_handle_type_mismatch_minimal_abort() { fault("used a null pointer, or one that was never set"); }
void __ubsan_handle_divrem_overflow_minimal_abort() { fault("divided by zero"); }
void __ubsan_handle_out_of_bounds_minimal_abort() { fault("used an index outside an array"); }

// A thread runs at once, to its end.
int pthread_create(pthread_t *thread, const pthread_attr_t *, void *(*work)(void *), void *argument) {
  *thread = (pthread_t) new void *(work(argument));
  return 0;
}

int pthread_join(pthread_t thread, void **result) {
  if (result) *result = *(void **)thread;
  return 0;
}

int pthread_detach(pthread_t) { return 0; }

// New memory holds a pattern, as an unset variable does. As a double, theirs would be nearly 0.
// The linker puts this in the place of `malloc`.
void *__real_malloc(size_t);

void *__wrap_malloc(size_t size) {
  void *block = __real_malloc(size);
  return block ? memset(block, 0xCD, size) : nullptr;
}

}  // extern "C"

void *operator new(size_t size) {
  if (void *block = malloc(size ? size : 1)) return block;
  end("memory");
}

void *operator new[](size_t size) { return operator new(size); }

// The library was built without exceptions, and calls this where it would throw. From here it can.
void throw_for_library(const char *format, ...) asm("_ZNSt3__222__libcpp_verbose_abortEPKcz");

void throw_for_library(const char *format, ...) {
  char text[200];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  std::string said = text, what = said.substr(said.find('"') + 1);
  what = what.substr(0, what.find('"'));
  if (!said.find("invalid_argument")) throw std::invalid_argument(what);
  if (!said.find("out_of_range")) throw std::out_of_range(what);
  if (!said.find("length_error")) throw std::length_error(what);
  if (!said.find("runtime_error")) throw std::runtime_error(what);
  fault("was stopped by the standard library: %s", text);
}
