"""How people give commands: the typed command language, forms, and the commands that every scenario has."""
