"""Playtesting: bots play a scenario many times, and the results become statistics, findings and charts.

`simulate`, `compare`, `study` and `sweep` are four presets (`presets`) of one `PlaytestExperiment`. It plays
numbered games, measures each game (`samples`), and adds the measurements up in a `PlaytestTally` for each
arm. The preset then turns the tallies into a `PlaytestReport`, which `rendering` lays out as text or as a web
page.
"""
