"""The designer's lab: plays a scenario until it can say whether that is fair, and words the answer."""
