// What the code around a student's file uses, and the watched copy of that file. It is both C and C++.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif
void __grader_call(void);  // The harness defines this.
int __grader_number(int place);
char *__grader_text(int place);
void __grader_total(double);
char **__grader_words(void);
void __grader_exit(int status);
int __grader_no_truth(void);
int __grader_choice(int site);
#ifdef __cplusplus
}
#endif

// What a function gives when it ends without a `return`.
enum { __GRADER_NO_VALUE = (int)0xBBBBBBBB };
