"""Why a tactician makes a move: what the table is told, and what it really goes by."""
