"""What belongs to an evening and not to the rules: PINs, phone tokens, bots' seats, the running clock."""
