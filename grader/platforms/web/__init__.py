"""The self-check in a browser.

site         writes the static site
pyodide      the release that it runs on
checker      what the site's worker runs
static/      the page and the worker
codemirror/  the editor, as `make editor` packs it
"""
