"""Playing with bots on screen: letting them move, changing seats, and giving orders to miniatures."""
