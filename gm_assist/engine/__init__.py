"""The rules machine: commands in, events out, views for each viewer. No I/O, no clock, no screen."""
