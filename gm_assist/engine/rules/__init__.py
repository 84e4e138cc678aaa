"""The compiled rules: actions and their check, phases, scoring, goals, and the mechanics' registry."""
