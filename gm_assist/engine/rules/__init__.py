"""A scenario's rules in compiled form: actions and their check, phases, scoring, goals and mechanics."""
