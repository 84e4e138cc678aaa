"""How the tactician plays on a table: what is at stake there, and what each order is worth in VP."""
