"""Battle reports: a game told as one viewer may know it."""
