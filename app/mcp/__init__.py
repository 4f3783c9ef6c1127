"""dsstar as tools of the Model Context Protocol. They make the `dsstar` package's calls, on an engine or a server."""
