"""How bots bargain over a secret choice of partner. Nothing here is learned, and nothing reads a secret.

`payoffs.py` asks the scenario's rules what each choice pays. `outlook.py` weighs deals by those payoffs, the
score and the players' records. `bot.py` turns that into proposals, answers, choices and reasons.

In these games, each player secretly *names* one other player as their partner for the turn, or nobody. A
*deal* is two players' promise to name each other, and its *terms* are the VP or cards that one pays the other
for it. A player's *record* is the promises that they have kept and broken.
"""
