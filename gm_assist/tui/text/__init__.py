"""Builds the styled text that widgets show. Nothing here is a widget, and no text is parsed as markup."""
