"""The Textual app. It sends commands and draws views; it never reads a state."""
