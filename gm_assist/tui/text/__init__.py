"""Turns views into styled text. Nothing here is a widget, and nothing is parsed as markup."""
