"""The command line. Each command imports only what it needs, and Textual only to open a screen."""
