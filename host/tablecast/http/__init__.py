"""The pages, the records and the health of the host, over HTTP."""
