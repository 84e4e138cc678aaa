"""Finds scenario files, loads them into rulebooks, and reports their faults."""
