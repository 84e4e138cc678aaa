"""What belongs to an evening and not to the rules: PINs, bots' seats, the clock, pasted lists and quick
deals.
"""
