"""The playtest screen, on which bots play many games of a scenario and the findings are shown."""
