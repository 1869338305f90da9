// What toolchain.py adds to the fetched <vector>, and how the library's own checks report.
#pragma once

namespace __grader {

[[noreturn]] void was_empty(const void *vector, bool is_pop);
[[noreturn]] void check_failed(const char *message);

// Lasts for one call that may push or pop. Only the grader's own vectors of int are recorded.
template <class Item>
struct Change {
  __attribute__((always_inline)) Change(const void *) {}
};

template <>
struct Change<int> {
  int stack;
  Change(const void *vector);
  ~Change();
};

}  // namespace __grader

#define _LIBCPP_ASSERTION_HANDLER(message) ::__grader::check_failed(message)
