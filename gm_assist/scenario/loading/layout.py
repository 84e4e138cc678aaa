"""Writes a document as JSON that a person can read: what fits on a line stays on one."""

import json

_WIDTH = 130


def laid_out(value: object, indent: int = 0, lead: int = 0) -> str:
    """`lead` is the width of the key before it."""
    line = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, dict | list) or (indent and indent + lead + len(line) <= _WIDTH):
        return line
    keys = (
        [f"{json.dumps(key, ensure_ascii=False)}: " for key in value]
        if isinstance(value, dict)
        else [""] * len(value)
    )
    values = value.values() if isinstance(value, dict) else value
    rows = (
        " " * (indent + 2) + key + laid_out(one, indent + 2, len(key))
        for key, one in zip(keys, values, strict=True)
    )
    return line[0] + "\n" + ",\n".join(rows) + "\n" + " " * indent + line[-1]
