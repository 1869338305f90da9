"""C++ submissions. clang runs in WebAssembly on files in memory, and so does what it makes.

program      which builds and runs to make of one submission
package      fetches the compiler
toolchain    the compiler and its library, built for this computer
sources      which files are compiled, and which of them is called
harness      the code around the student's
compiling    one run of the compiler or the linker
diagnostics  reads the compiler's errors
building     from a submission to a module, or to one plain error
failures     why there is no module
run          one run: what is put in its memory, and what is read from it
guest/       what is compiled in with the student's code

For feedback and requirements:

inspector    the facts, from all of these
syntax       the student's functions, from clang's syntax tree
copies       finds a stack that is taken by value
rewriting    a copy of the code that says where it is
edits/       the small changes that such a copy can switch on
watchers     reads the calls in progress
stub         the file that a student starts from
"""
