"""How bots bargain over a secret choice of partner. Nothing here is learned, and nothing reads a secret.

`payoffs.py` asks the scenario's rules what each choice pays. `outlook.py` weighs deals by those payoffs, the
score and the players' records. `bot.py` turns that into proposals, answers, choices and reasons.
"""
