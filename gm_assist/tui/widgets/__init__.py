"""Textual's widgets under the names of their roles. Each is given what to show, and posts messages."""
