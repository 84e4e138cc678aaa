"""The Textual app. It sends commands and draws views; it never holds a state."""
