"""From a file's bytes to a validated scenario, with the line of every fault."""
