"""The `gm-assist` command line. Each command imports what it needs only when it runs, to start sooner."""
