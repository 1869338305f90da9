// For the files that stand in for the operating system. The C library finds their answers by these names.
#pragma once
#include <wasi/api.h>

#define WASI(name) extern "C" int __imported_wasi_snapshot_preview1_##name

namespace __grader {

void show(int descriptor, const unsigned char *bytes, size_t count);
size_t take_typed(unsigned char *bytes, size_t most);

}  // namespace __grader
