"""The commands for a scenario's author: `create`, `copy`, `kits`, `check` and `test`."""
