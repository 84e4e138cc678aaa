"""The scenario file format: its models, how a file is read and assembled, and its expression language."""
