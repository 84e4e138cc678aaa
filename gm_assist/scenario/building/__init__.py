"""Builds one whole scenario from a file, the kits that it uses and the scenario that it extends."""
