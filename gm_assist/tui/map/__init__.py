"""The map in the terminal: its drawing, its widget, and the screen with its measurements."""
