"""Each language runs a submission for marks (`program`), supplies facts about it (`inspector`), and writes a `stub`.

installed  finds those three for a language
inspector  the facts, in a form that all languages share

What follows is written once for all of them. A guest may import any that imports no sandbox.

entry      which file of a submission is the answer
printed    turns printed moves into pops and pushes
output     makes what was printed fit to show
calls      numbers the calls in progress
roles      guesses which variables are the size and the pegs
stubs      names a stub's parameters
"""
