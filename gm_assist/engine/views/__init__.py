"""What one viewer may know of a game and do in it: the view, its menus and its JSON form."""
