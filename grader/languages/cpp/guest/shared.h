// The memory through which the host and the guest talk. run.py has the same layout.
#pragma once

namespace __grader {

enum { MOST_STACKS = 8, MOST_ITEMS = 1000, MOST_ARGUMENTS = 32, MOST_SITES = 8192, BATCH = 4096, SHOWN = 6 };
enum Event { FLUSH, CALLING, READ, KEY, THROW, END, INNER_CALL_BEGINS, INNER_CALL_ENDS, OUTER_CALL_ENDS };

struct Argument {
  enum { OTHER, NUMBER, CHARACTER, TRUTH, TEXT, STACK } kind;
  int value;
  char text[20];
};

// A call in progress, in a watched build.
struct Frame {
  Frame *caller;
  int serial, function, site, count;
  Argument arguments[SHOWN];

  Frame(int function, int site);
  ~Frame();
  void add(const Argument &);
  bool at(int site);  // Always false, so that it can stand before any statement as `if (at(...)) {} else`.
};

struct Shared {
  // From the host
  int stacks, size, is_script, is_recorded, is_eager, follows_recursion, most_steps;
  int heights[MOST_STACKS], items[MOST_ITEMS];
  int arguments[MOST_ARGUMENTS];  // A number, a stack's number, or a place in `texts`.
  char texts[4096];
  int typed_count;
  char typed[1024];
  unsigned char choices[MOST_SITES];  // Which edit is switched on at each site.
  // From the guest
  int operation_count;
  unsigned short operations[BATCH];
  int printed_count, printed_to;
  char printed[8192];
  char stop[32], detail[300];
  int subject, status, has_total;
  double total;
  Frame *innermost;
  unsigned arguments_hash;  // Of the inner calls since the host last cleared it.
  int steps;
  int activity;  // It grows with each operation, and with whatever is printed.
  int last_step[MOST_SITES];
  int inner_calls[MOST_SITES], depths[MOST_SITES];  // By function, as in the host's Recursion.
};

extern "C" Shared grader_shared;

void emit(Event);
[[noreturn]] void end(const char *stop, const char *detail = "", int subject = -1);
[[noreturn]] void fault(const char *format, ...);

// How a stack is known: its number; or for a copy of one, that plus COPY; or OWN.
enum { OWN = -1, COPY = MOST_STACKS };

}  // namespace __grader
