// Calls the student's function with whichever types it takes.
#pragma once

namespace __grader {

std::stack<int> &stack_at(int place);
char *text_at(int place);

// Each is one way to hand over the stacks, or the texts, of the exercise's call.
struct Stacks { static std::stack<int> &get(int place) { return stack_at(place); } };
struct Vectors { static std::vector<int> &get(int place) { return stack_at(place).c; } };
template <class Kind>
struct Pointers { static auto *get(int place) { return &Kind::get(place); } };
struct Characters { static char get(int place) { return *text_at(place); } };
struct Literals { static char *get(int place) { return text_at(place); } };
struct Strings { static std::string &get(int place) { return *new std::string(text_at(place)); } };

template <class StackKind, class TextKind>
struct Given {
  static int &number(int place) { return grader_shared.arguments[place]; }
  static decltype(auto) stack(int place) { return StackKind::get(place); }
  static decltype(auto) text(int place) { return TextKind::get(place); }
};

template <class Call, class First, class... Others>
void call_first_that_fits(Call call, First given, Others... others) {
  if constexpr (std::is_invocable_v<Call, First>) {
    if constexpr (std::is_arithmetic_v<std::decay_t<decltype(call(given))>>) {
      auto total = call(given);
      grader_shared.has_total = total >= 0 && total <= INT_MAX && total == (int)total;
      grader_shared.total = grader_shared.has_total ? (int)total : 0;
    } else {
      call(given);
    }
  } else {
    static_assert(sizeof...(others) > 0, "nothing fits");
    call_first_that_fits(call, others...);
  }
}

// What a script's renamed `main` returns. One that falls off its end makes none, and so has succeeded.
struct Status { Status(int); };

char **command_line();

template <class Main>
void run_script(Main main) {
  if constexpr (std::is_invocable_v<Main>) {
    main();
  } else {
    static_assert(std::is_invocable_v<Main, int, char **>, "nothing fits");
    main(1, command_line());
  }
}

void call_student();  // The harness defines this.

}  // namespace __grader
