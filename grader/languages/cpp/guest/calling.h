// Calls the student's function with whichever types it takes.
#pragma once

namespace __grader {

std::stack<int> &stack_at(int place);

// Each is one way to hand over the stacks, or the texts, of the exercise's call.
struct Stacks { static std::stack<int> &get(int place) { return stack_at(place); } };
struct Vectors { static std::vector<int> &get(int place) { return stack_at(place).c; } };
template <class Kind>
struct Pointers { static auto *get(int place) { return &Kind::get(place); } };
struct Characters { static char get(int place) { return *__grader_text(place); } };
struct Literals { static char *get(int place) { return __grader_text(place); } };
struct Strings { static std::string &get(int place) { return *new std::string(__grader_text(place)); } };

template <class StackKind, class TextKind>
struct Given {
  static int &number(int place) { return grader_shared.arguments[place]; }
  static decltype(auto) stack(int place) { return StackKind::get(place); }
  static decltype(auto) text(int place) { return TextKind::get(place); }
};

template <class Call, class First, class... Others>
void call_first_that_fits(Call call, First given, Others... others) {
  if constexpr (std::is_invocable_v<Call, First>) {
    using Result = std::decay_t<decltype(call(given))>;
    if constexpr (std::is_arithmetic_v<Result> && !std::is_same_v<Result, bool>) {
      __grader_total(call(given));
    } else {
      call(given);
    }
  } else {
    static_assert(sizeof...(others) > 0, "nothing fits");
    call_first_that_fits(call, others...);
  }
}

template <class Parameter>
Parameter word() {
  if constexpr (std::is_pointer_v<Parameter>) return (Parameter)__grader_words();
  else return 1;
}

template <class Result, class... Parameters>
void run_script(Result (*script)(Parameters...)) {
  if constexpr (std::is_void_v<Result>) {
    script(word<Parameters>()...);
    __grader_exit(0);
  } else {
    __grader_exit(script(word<Parameters>()...));
  }
}

// What respelling.py writes into a student's code.

struct NoValue {
  template <class Result>
  operator Result() const {
    if constexpr (std::is_arithmetic_v<Result>) return __grader_no_truth() ? __GRADER_NO_VALUE : 0;
    else if constexpr (std::is_scalar_v<Result>) return (Result)__GRADER_NO_VALUE;
    else return Result();
  }
};

// For an array whose size is a variable.
template <class Item>
std::nullptr_t initialise(Item *items, size_t bytes, std::initializer_list<std::remove_cv_t<Item>> values) {
  for (size_t place = 0; place < bytes / sizeof(Item); place++) {
    items[place] = place < values.size() ? values.begin()[place] : Item();
  }
  return nullptr;
}

inline std::nullptr_t initialise(char *letters, size_t bytes, const char *text) {
  strncpy(letters, text, bytes);
  return nullptr;
}

}  // namespace __grader

#define __grader_no_value ::__grader::NoValue()
