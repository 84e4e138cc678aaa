"""Writes the files that are made from others: the JSON Schema, the page of keys and the list of kits."""

import json
from pathlib import Path

from gm_assist.authoring.kit_guide import describe_kit, kit_files
from gm_assist.mechanics.installed import ScenarioFile
from gm_assist.scenario.loading.json_schema import heading, json_schema, schema_text
from gm_assist.scenario.schema.base import keys_of, models_in, models_under

HEAD = """\
# Scenario keys

Every key and verb of [the scenario format](scenario-format.md). Those in bold are required. This page is
made by `python docs/make_reference.py`.
"""
KITS_HEAD = """\
# The shipped kits

[Kits](kits.md) says how to use them. Parameters in bold are required, and `NAME.*.KEY` is a key of each
entry of `NAME`. This page is made by `python docs/make_reference.py`.
"""


def keys_page() -> str:
    schema, lines = json_schema(ScenarioFile), [HEAD]
    for part in models_under(ScenarioFile):
        own, keys = schema["$defs"].get(part.__name__, schema), keys_of(part)
        lines += [
            f"## {heading(part)}",
            "",
            own["description"],
            "",
            "| Key | Default | Meaning |",
            "|---|---|---|",
        ]
        for key, entry in own["properties"].items():
            label = f"**`{key}`**" if key in own.get("required", ()) else f"`{key}`"
            default = f"`{json.dumps(entry['default'])}`" if entry.get("default") else ""
            inner = (heading(one) for one in models_in(keys[key].annotation))
            links = "".join(f" See [{title.lower()}](#{anchor(title)})." for title in inner)
            lines.append(f"| {label} | {default} | {entry['description']}{links} |")
        lines.append("")
    return "\n".join(lines)


def kits_page() -> str:
    lines = [KITS_HEAD]
    for name, path in kit_files(with_users_own=False).items():
        about, parameters = describe_kit(path)
        lines += [f"## {name}", "", about, ""]
        lines += ["| Parameter | Default | Meaning |", "|---|---|---|"] if parameters else []
        for one in parameters:
            label = f"`{one.name}`" if one.default else f"**`{one.name}`**"
            default = f"`{one.default}`" if one.default and one.default != "its key" else one.default or ""
            lines.append(f"| {label} | {default} | {one.text} |")
        lines += [""] if parameters else []
    return "\n".join(lines)


def anchor(title: str) -> str:
    return title.lower().replace(" ", "-").replace("'", "")


def pages() -> dict[Path, str]:
    here = Path(__file__).parent
    return {
        here / "scenario.schema.json": schema_text(ScenarioFile),
        here / "reference" / "kit-list.md": kits_page(),
        here / "reference" / "scenario-keys.md": keys_page(),
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
