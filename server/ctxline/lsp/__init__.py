"""The language server. It translates between the protocol and `ide`, a module per feature."""
