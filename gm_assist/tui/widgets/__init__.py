"""General widgets that the screens share. Each is given what to show, and reports input in messages."""
