// std::stack<int>, kept in a vector, which is where operations are recorded. Its members are compiled once, in runtime.cpp.
#pragma once

// Growing a vector is half of the time that a plain solution takes to compile.
extern template int &std::vector<int>::emplace_back<const int &>(const int &);
extern template int &std::vector<int>::emplace_back<int>(int &&);

template <>
class std::stack<int, std::deque<int>> {
 public:
  using container_type = deque<int>;
  using value_type = int;
  using reference = int &;
  using const_reference = const int &;
  using size_type = size_t;

  stack();
  stack(const stack &);
  explicit stack(const container_type &);
  template <class Iterator>
  stack(Iterator first, Iterator last) : c(first, last) {}
  ~stack();
  stack &operator=(const stack &);

  bool empty() const;
  size_type size() const;
  int &top();
  const int &top() const;
  void push(const int &);
  int &emplace(int = 0);
  void pop();
  void swap(stack &) noexcept;

  // For the library's comparisons, and the grader.
  vector<int> c;
  int __origin = ::__grader::OWN;
};
