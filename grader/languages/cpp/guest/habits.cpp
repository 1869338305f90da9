// The functions of habits.h and conio.h.
#include "conio.h"

// After a %c, %s or %[, Visual Studio's scanf_s takes a size as well. This leaves those out, and calls `scan`.
template <class Scan>
static int without_sizes(const char *format, va_list values, Scan scan) {
  void *p[12] = {};
  for (size_t count = 0; count < std::size(p) && (format = strchr(format, '%'));) {
    format++;
    if (*format == '%' || *format == '*') {
      format++;
      continue;
    }
    p[count++] = va_arg(values, void *);
    format += strspn(format, "0123456789hlLjzt");
    if (*format && strchr("cs[", *format)) va_arg(values, unsigned);
  }
  return scan(p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7], p[8], p[9], p[10], p[11]);
}

// Counts the questions between which nothing was printed or moved.
struct Asking {
  int last_activity, times;

  int times_in_a_row() {
    int activity = __grader::grader_shared.activity;
    times = activity == last_activity ? times + 1 : 0;
    last_activity = activity;
    return times;
  }
};

static char *each_letter(char *text, int (*change)(int)) {
  for (char *letter = text; *letter; letter++) *letter = change(*letter);
  return text;
}

extern "C" {

int scanf_s(const char *format, ...) {
  va_list values;
  va_start(values, format);
  return without_sizes(format, values, [&](auto... places) { return scanf(format, places...); });
}

int sscanf_s(const char *text, const char *format, ...) {
  va_list values;
  va_start(values, format);
  return without_sizes(format, values, [&](auto... places) { return sscanf(text, format, places...); });
}

int sprintf_s(char *text, size_t size, const char *format, ...) {
  va_list values;
  va_start(values, format);
  return vsnprintf(text, size, format, values);
}

int strcpy_s(char *text, size_t size, const char *source) { return strlcpy(text, source, size) < size ? 0 : ERANGE; }
int strcat_s(char *text, size_t size, const char *source) { return strlcat(text, source, size) < size ? 0 : ERANGE; }
int fopen_s(FILE **file, const char *name, const char *mode) { return (*file = fopen(name, mode)) ? 0 : errno; }

int freopen_s(FILE **file, const char *name, const char *mode, FILE *old) {
  return (*file = freopen(name, mode, old)) ? 0 : errno;
}

char *gets_s(char *text, size_t size) {
  if (!fgets(text, size, stdin)) return nullptr;
  text[strcspn(text, "\n")] = 0;
  return text;
}

char *gets(char *text) { return gets_s(text, INT_MAX); }

char *itoa(int number, char *text, int base) {
  long long value = base == 10 ? (long long)number : (long long)(unsigned)number;
  char digits[40];
  *std::to_chars(digits, std::end(digits), value, base).ptr = 0;
  return strcpy(text, digits);
}

int _itoa_s(int number, char *text, size_t, int base) { return !itoa(number, text, base); }

char *strrev(char *text) {
  std::reverse(text, text + strlen(text));
  return text;
}

char *strupr(char *text) { return each_letter(text, toupper); }
char *strlwr(char *text) { return each_letter(text, tolower); }

// The key is Enter. A program that keeps asking, and does nothing else, is given every key in turn.
int getch() {
  __grader::emit(__grader::KEY);
  static Asking asking;
  int times = asking.times_in_a_row();
  return times < 10 ? '\n' : times % 128;
}

int _getch() { return getch(); }
int getche() { return getch(); }
int _getche() { return getch(); }

// A key is pressed only when the program has long done nothing else but wait for one.
int kbhit() {
  static Asking asking;
  return asking.times_in_a_row() >= 100'000;
}

int _kbhit() { return kbhit(); }
void clrscr() {}

}  // extern "C"
