// What a watched build says of each argument.
#pragma once

namespace __grader {

Argument number(long long);
Argument shown(char);
Argument shown(bool);
Argument shown(const char *);
Argument shown(const std::string &);
Argument shown(const std::stack<int> &);
Argument shown(const std::vector<int> &);

template <class Value>
Argument shown(const Value &value) {
  using Target = std::remove_cv_t<std::remove_pointer_t<Value>>;
  if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
    return number((long long)value);
  } else if constexpr (std::is_same_v<Target, char>) {
    return shown((const char *)value);
  } else if constexpr (std::is_same_v<Target, std::stack<int>> || std::is_same_v<Target, std::vector<int>>) {
    return value ? shown(*value) : Argument{};
  } else {
    return {};
  }
}

// For edits that add a step, to a stack or a vector alike.
void drop_top(std::stack<int> &);
void drop_top(std::vector<int> &);
void move_top(std::stack<int> &, std::stack<int> &);
void move_top(std::vector<int> &, std::vector<int> &);

}  // namespace __grader

#define __grader_enter(function, site) ::__grader::Frame __frame(function, site)
#define __grader_at(site) __frame.at(site)
#define __grader_add(value) __frame.add(::__grader::shown(value))
