"""Builds one whole document from a file, the kits that it uses and the scenario that it extends."""
