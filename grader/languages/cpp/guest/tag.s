# The WebAssembly tag that every C++ exception is thrown with.
.globl __cpp_exception
.tagtype __cpp_exception i32
__cpp_exception:
