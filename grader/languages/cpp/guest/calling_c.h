// As calling.h and watching.h, for C.
#include "harness.h"

#define __grader_no_value (__grader_no_truth() ? __GRADER_NO_VALUE : 0)

// The classes of whole and of floating-point numbers are 1 and 8.
#define __grader_is_number(value) (__builtin_classify_type(value) == 1 || __builtin_classify_type(value) == 8)
#define __grader_make(call) \
  __builtin_choose_expr(__grader_is_number(call), __grader_total(__builtin_choose_expr(__grader_is_number(call), call, 0)), call)

// The compiler drops the arguments that this `main` does not take.
typedef int __grader_main(int, char **, char **);
#define __grader_run(main) \
  __grader_exit(((__grader_main *)main)(1, __grader_words(), __grader_words() + 1) & _Generic(main, void (*)(): 0, default: -1))

typedef struct { int room[48]; } __grader_frame;
void __grader_enter_frame(__grader_frame *, int function, int site);
void __grader_leave_frame(__grader_frame *);
int __grader_frame_at(__grader_frame *, int site);
void __grader_add_number(__grader_frame *, long long);
void __grader_add_character(__grader_frame *, long long);
void __grader_add_text(__grader_frame *, long long);
void __grader_add_other(__grader_frame *, long long);

#define __grader_enter(function, site) \
  __grader_frame __frame __attribute__((cleanup(__grader_leave_frame))); \
  __grader_enter_frame(&__frame, function, site)
#define __grader_at(site) __grader_frame_at(&__frame, site)
#define __grader_add(value) \
  _Generic(value, char: __grader_add_character, char *: __grader_add_text, const char *: __grader_add_text, \
           default: __builtin_classify_type(value) == 1 ? __grader_add_number : __grader_add_other) \
  (&__frame, (long long)__builtin_choose_expr(__builtin_classify_type(value) <= 5, value, 0))
