"""A whole class: from a download (download, layouts), through workers (pool), to a folder of results (results)."""
