"""What one viewer may know and do: the view, its menus and its JSON."""
