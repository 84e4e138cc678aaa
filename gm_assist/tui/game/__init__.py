"""The screens of an open game, each with the dialogs that it opens and the text that it shows."""
