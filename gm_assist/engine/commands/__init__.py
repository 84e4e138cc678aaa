"""How people give commands: the command language, forms, and the commands of every scenario."""
