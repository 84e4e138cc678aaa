"""The expression language of scenario files: its types, its compiler and the check for leaked secrets."""
