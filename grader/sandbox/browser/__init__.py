"""Runs a guest in a browser, as a second copy of Pyodide in the worker that the grader itself runs in.

instance     the Machine, as Python sees it
guest.js     the copy, and all that it can reach of the outside
metering.js  gives it fuel, which browsers do not count
"""
