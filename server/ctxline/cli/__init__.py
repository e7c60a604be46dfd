"""The command line, a module per command. It never imports pygls, and pydantic only at need."""
