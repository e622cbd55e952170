"""A static site that runs this package in a browser, on Pyodide.

site.py writes the site, `web` holds its page, and jobs.py does the page's work in a web worker.
"""
