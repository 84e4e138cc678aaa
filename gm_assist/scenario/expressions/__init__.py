"""The language of a file's expressions: its parser, its types, its compiler and the check for leaks."""
