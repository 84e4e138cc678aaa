"""Reads the pages of the manual, so that tests can run their examples."""

import re

from tests.paths import DOCS


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)
