// Records what is done to the grader's stacks, and runs one case.

extern "C" __attribute__((import_module("grader"), import_name("emit"))) void host_emit(int);
extern "C" void _initialize();

namespace __grader {

// As in core/trace.py.
enum { FIRST_POP = 32, FIRST_PUSH = FIRST_POP + MOST_STACKS, UNKNOWN_ITEM = 0 };

Shared grader_shared;
static Shared &shared = grader_shared;
static int stack_count;
static std::stack<int> *stacks;
static std::vector<int> *recorded;  // What the trace so far says of each.

void describe_uncaught();

void emit(Event event) { host_emit(event); }

void end(const char *stop, const char *detail, int subject) {
  strlcpy(shared.stop, stop, sizeof shared.stop);
  strlcpy(shared.detail, detail, sizeof shared.detail);
  shared.subject = subject;
  emit(END);
  __builtin_trap();
}

void fault(const char *format, ...) {
  char text[sizeof shared.detail];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  end("fault", text);
}

static int number_of(const void *vector) {
  for (int stack = 0; stack < stack_count; stack++) {
    if (vector == &stacks[stack].c) return stack;
  }
  return OWN;
}

static void record(int operation) {
  shared.operations[shared.operation_count++] = operation;
  shared.activity++;
  if (shared.is_eager || shared.operation_count == BATCH) emit(FLUSH);
}

static bool agree(int stack, size_t height) {
  return !memcmp(stacks[stack].c.data(), recorded[stack].data(), height * sizeof(int));
}

[[noreturn]] static void refuse(int stack) { end("not-a-stack-operation", "", stack); }

// Assigning, swapping, sorting and writing through a reference have no hook. They are found here.
static void require_unchanged() {
  for (int stack = 0; stack < stack_count && shared.is_recorded; stack++) {
    if (stacks[stack].c.size() != recorded[stack].size() || !agree(stack, recorded[stack].size())) refuse(stack);
  }
}

Change<int>::Change(const void *vector) : stack(shared.is_recorded ? number_of(vector) : OWN) {
  if (stack != OWN) require_unchanged();
}

Change<int>::~Change() {
  if (stack == OWN) return;
  auto &now = stacks[stack].c, &before = recorded[stack];
  if (!agree(stack, std::min(now.size(), before.size()))) refuse(stack);
  if (now.size() + 1 == before.size()) {
    before.pop_back();
    record(FIRST_POP + stack);
  } else if (now.size() == before.size() + 1) {
    int item = now.back();
    bool is_known = 1 <= item && item <= shared.size;
    before.push_back(item);
    record(FIRST_PUSH + MOST_STACKS * (is_known ? item : UNKNOWN_ITEM) + stack);
    if (!is_known) end("unknown-item", std::to_string(item).c_str(), stack);
  } else if (now.size() != before.size()) {
    refuse(stack);
  }
}

static void end_empty(int origin, bool is_pop) {
  require_unchanged();
  end(is_pop ? "empty-pop" : "empty-peek", "", origin);
}

void was_empty(const void *vector, bool is_pop) {
  end_empty(number_of(vector), is_pop);
  __builtin_unreachable();
}

// The library's message is "FILE:LINE: libc++ Hardening assertion CONDITION failed: WHAT\n".
void check_failed(const char *message) {
  const char *what = strstr(message, "failed: ");
  what = what ? what + strlen("failed: ") : message;
  if (strstr(what, "on an empty")) end_empty(OWN, strstr(what, "pop"));
  fault("used the standard library wrongly: %.*s", (int)strcspn(what, "\n"), what);
}

std::stack<int> &stack_at(int place) { return stacks[shared.arguments[place]]; }

extern "C" int __grader_number(int place) { return shared.arguments[place]; }
extern "C" char *__grader_text(int place) { return shared.texts + shared.arguments[place]; }

extern "C" void __grader_total(double total) {
  shared.has_total = true;
  shared.total = total;
}

extern "C" char **__grader_words() {
  static char name[] = "solution", *words[] = {name, nullptr};
  return words;
}

// A `main` that has had to be renamed may end without a `return`, as any `main` may.
extern "C" void __grader_exit(int status) { exit(status == __GRADER_NO_VALUE ? 0 : status); }

// A missing result may be taken as a truth value. So it is true and false in turn, and is soon the wrong one.
extern "C" int __grader_no_truth() {
  static int count;
  return (++count + shared.size) % 2;
}

extern "C" void grader_run() {
  setvbuf(stdout, nullptr, _IONBF, 0);  // So that a trap loses nothing, and a prompt comes before what is typed.
  try {
    if (shared.is_script) emit(CALLING);  // Its global objects are part of it.
    _initialize();
    auto *made = new std::stack<int>[shared.stacks];
    recorded = new std::vector<int>[shared.stacks];
    for (int stack = 0, *items = shared.items; stack < shared.stacks; items += shared.heights[stack++]) {
      made[stack].c = recorded[stack] = std::vector<int>(items, items + shared.heights[stack]);
      made[stack].__origin = stack;
    }
    stacks = made, stack_count = shared.stacks;
    emit(CALLING);
    __grader_call();
    fflush(nullptr);
  } catch (...) {
    describe_uncaught();
  }
  require_unchanged();
  end("returned");
}

// What follows serves only a watched build.

static int calls_made, inner_calls_in_progress, running[MOST_SITES];
static bool has_recursed[MOST_SITES];

Frame::Frame(int function, int site) : caller(shared.innermost), serial(calls_made++), function(function), site(site), count(0) {
  shared.innermost = this;
  if (++running[function] > 1) {
    shared.inner_calls[function]++;
    shared.depths[function] = std::max(shared.depths[function], ++inner_calls_in_progress + 1);
    has_recursed[function] = true;
    if (running[function] == 2 && shared.follows_recursion) emit(INNER_CALL_BEGINS);
  }
  at(site);
}

Frame::~Frame() {
  require_unchanged();
  if (--running[function] > 0) {
    inner_calls_in_progress--;
    if (running[function] == 1 && shared.follows_recursion) emit(INNER_CALL_ENDS);
  } else if (has_recursed[function]) {
    has_recursed[function] = false;
    if (shared.follows_recursion) emit(OUTER_CALL_ENDS);
  }
  shared.innermost = caller;
}

void Frame::add(const Argument &argument) {
  arguments[count++] = argument;
  if (running[function] > 1) shared.arguments_hash = shared.arguments_hash * 1000003 + argument.value + argument.text[0] + 1;
}

bool Frame::at(int next) {
  require_unchanged();
  shared.last_step[site = next] = ++shared.steps;
  if (shared.steps == shared.most_steps) end("fault", "took too many steps");
  return false;
}

extern "C" int __grader_choice(int site) { return shared.choices[site]; }

Argument number(long long value) { return value == (int)value ? Argument{Argument::NUMBER, (int)value} : Argument{}; }
Argument shown(char value) { return {Argument::CHARACTER, (unsigned char)value}; }
Argument shown(bool value) { return {Argument::TRUTH, value}; }
Argument shown(const std::string &text) { return shown(text.c_str()); }
Argument shown(const std::stack<int> &stack) { return {Argument::STACK, stack.__origin}; }
Argument shown(const std::vector<int> &vector) { return {Argument::STACK, number_of(&vector)}; }

Argument shown(const char *text) {
  Argument argument{Argument::TEXT};
  if (text) strncpy(argument.text, text, sizeof argument.text);
  return argument;
}

// As calling_c.h declares them.
extern "C" {
static_assert(sizeof(Frame) <= 48 * sizeof(int));
void __grader_enter_frame(Frame *frame, int function, int site) { new (frame) Frame(function, site); }
void __grader_leave_frame(Frame *frame) { frame->~Frame(); }
int __grader_frame_at(Frame *frame, int site) { return frame->at(site); }
void __grader_add_number(Frame *frame, long long value) { frame->add(number(value)); }
void __grader_add_character(Frame *frame, long long value) { frame->add(shown((char)value)); }
void __grader_add_text(Frame *frame, long long value) { frame->add(shown((const char *)value)); }
void __grader_add_other(Frame *frame, long long) { frame->add({}); }
}

void drop_top(std::vector<int> &from) { from.pop_back(); }
void drop_top(std::stack<int> &from) { from.pop(); }
void move_top(std::stack<int> &from, std::stack<int> &to) { move_top(from.c, to.c); }

void move_top(std::vector<int> &from, std::vector<int> &to) {
  to.push_back(from.back());
  from.pop_back();
}

}  // namespace __grader

template int &std::vector<int>::emplace_back<const int &>(const int &);
template int &std::vector<int>::emplace_back<int>(int &&);

using IntStack = std::stack<int>;

IntStack::stack() {}
IntStack::stack(const stack &other) : c(other.c), __origin(other.__origin < 0 ? other.__origin : other.__origin | __grader::COPY) {}
IntStack::stack(const container_type &items) : c(items.begin(), items.end()) {}
std::stack<int>::~stack() {}
IntStack &IntStack::operator=(const stack &other) { return c = other.c, *this; }
bool IntStack::empty() const { return c.empty(); }
size_t IntStack::size() const { return c.size(); }
const int &IntStack::top() const { return const_cast<stack *>(this)->top(); }
void IntStack::push(const int &item) { c.push_back(item); }
int &IntStack::emplace(int item) { return c.emplace_back(item); }
void IntStack::swap(stack &other) noexcept { c.swap(other.c); }

int &IntStack::top() {
  if (c.empty()) __grader::end_empty(__origin, false);
  return c.back();
}

void IntStack::pop() {
  if (c.empty()) __grader::end_empty(__origin, true);
  c.pop_back();
}
