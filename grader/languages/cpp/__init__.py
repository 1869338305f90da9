"""C and C++ submissions. clang runs in WebAssembly on files in memory, and so does what it makes.

program      which builds and runs to make of one submission
building     from a submission to a module, or to one plain error
sources      its files, and the rule for two that define the same thing
choosing     which file is called
linking      which others go with it; `mismatches` reconciles what they take a name for
objects      from one file to its object
helping      what is tried when a file does not compile as written; `clashes` and `respelling` are kinds of that
unit         one file, with the help that it has needed
harness      the code around the student's
compiling    one run of the compiler or the linker; `diagnostics` and `tokens` read what the compiler says
syntax       the student's functions, from clang's syntax tree
failures     why there is no module
run          one run: what is put in its memory, and what is read from it
package      fetches the compiler
toolchain    the compiler and its library, built for this computer
guest/       what is compiled in with the student's code

For feedback and requirements:

inspector    the facts, from all of these
copies       finds a stack that is taken by value
suspicions   the compiler's warnings, as evidence
rewriting    a copy of the code that says where it is
edits/       the small changes that such a copy can switch on
watchers     reads the calls in progress
stub         the file that a student starts from
"""
