// Throwing and catching, by the Itanium C++ ABI as clang uses it for WebAssembly. The package's libraries leave it out.
#include <cxxabi.h>

using namespace __grader;

// Lies just before the object that is thrown.
struct alignas(16) Thrown {
  const std::type_info *type;
  void *(*destroy)(void *);
  void *as_caught;
  Thrown *caught_before;
  int handlers;
  bool is_rethrown;
};

// The library's own type_info objects have these virtual functions, in this order.
struct Catcher : std::type_info {
  virtual void unused_first() const = 0;
  virtual void unused_second() const = 0;
  virtual bool can_catch(const std::type_info *thrown, void *&object) const = 0;
};

static Thrown *caught;

static int read_leb128(const unsigned char *&at, bool is_signed = false) {
  int value = 0, shift = 0;
  do value |= (*at & 127) << shift, shift += 7; while (*at++ & 128);
  return is_signed && at[-1] & 64 ? value - (1 << shift) : value;
}

extern "C" {

struct { unsigned landing_pad; const unsigned char *table; int selector; } __wasm_lpad_context;

// Sets the selector to the number of the first `catch` of this landing pad that fits.
int _Unwind_CallPersonality(Thrown *thrown) {
  auto &context = __wasm_lpad_context;
  const unsigned char *at = context.table + 1, *types = nullptr;
  if (*at++ != 0xff) {
    int distance = read_leb128(at);
    types = at + distance;
  }
  int length = read_leb128(++at), action = 0;
  const unsigned char *actions = at + length;
  for (unsigned pad = 0; pad <= context.landing_pad; pad++) read_leb128(at), action = read_leb128(at);
  context.selector = 0;
  for (at = actions + action - 1; action;) {
    int number = read_leb128(at, true);
    if (number > 0) {
      const Catcher *catcher;
      memcpy(&catcher, types - number * sizeof catcher, sizeof catcher);
      void *object = thrown + 1;
      if (!catcher || catcher->can_catch(thrown->type, object)) return thrown->as_caught = object, context.selector = number, 0;
    }
    const unsigned char *link = at;
    at = link + (action = read_leb128(at, true));
  }
  return 0;
}

}  // extern "C"

namespace __cxxabiv1 {
extern "C" {

void *__cxa_allocate_exception(size_t size) noexcept { return new (operator new(sizeof(Thrown) + size)) Thrown{} + 1; }
void __cxa_free_exception(void *object) noexcept { free((Thrown *)object - 1); }
void *__cxa_get_exception_ptr(void *thrown) noexcept { return ((Thrown *)thrown)->as_caught; }

void __cxa_throw(void *object, std::type_info *type, void *(*destroy)(void *)) {
  Thrown *thrown = (Thrown *)object - 1;
  *thrown = {type, destroy, object};
  if (grader_shared.innermost) emit(THROW);  // By the time that it is known to be uncaught, the calls are gone.
  __builtin_wasm_throw(0, thrown);
  __builtin_unreachable();
}

void *__cxa_begin_catch(void *pointer) noexcept {
  Thrown *thrown = (Thrown *)pointer;
  if (thrown != caught) thrown->caught_before = caught, caught = thrown;
  thrown->handlers++, thrown->is_rethrown = false;
  return thrown->as_caught;
}

void __cxa_end_catch() {
  Thrown *thrown = caught;
  if (--thrown->handlers) return;
  caught = thrown->caught_before;
  if (thrown->is_rethrown) return;
  if (thrown->destroy) thrown->destroy(thrown + 1);
  free(thrown);
}

void __cxa_rethrow() {
  if (!caught) abort();
  caught->is_rethrown = true;
  __builtin_wasm_throw(0, caught);
  __builtin_unreachable();
}

}  // extern "C"
}  // namespace __cxxabiv1

namespace __grader {

void describe_uncaught() {
  // The library's demangler would be half of every program, and a plain class's name needs only its length removed.
  const char *name = caught->type->name();
  bool is_std = !strncmp(name, "St", 2);
  name += 2 * is_std;
  const char *type = isdigit(*name) ? name + strspn(name, "0123456789") : "exception";
  try {
    throw;
  } catch (const std::bad_alloc &) {
    end("memory");
  } catch (const std::exception &error) {
    fault("threw %s%.50s(\"%.150s\"), and nothing caught it", is_std ? "std::" : "", type, error.what());
  } catch (const char *text) {
    fault("threw \"%.150s\", and nothing caught it", text);
  } catch (...) {
    fault("threw something, and nothing caught it");
  }
}

}  // namespace __grader
