"""C++ submissions. clang runs in WebAssembly on files in memory, and so does what it makes.

program     which builds and runs to make of one submission
package     fetches the compiler
toolchain   the compiler and its library, built for this computer
building    from a submission to a module, or to one plain error
harness     the code around the student's
outline     the student's functions, from clang's syntax tree
misfits     why the function cannot be called
rewriting   a copy of the code that says where it is, for feedback
edits       the small changes that such a copy can switch on
run         one run: what is put in its memory, and what is read from it
watchers    reads the calls in progress
guest/      what is compiled in with the student's code
"""
