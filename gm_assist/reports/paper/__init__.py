"""Lays out a scenario as one HTML page for the printer, for the command `gm-assist print`."""
