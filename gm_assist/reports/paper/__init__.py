"""`gm-assist print`: a scenario as one HTML page for the printer."""
