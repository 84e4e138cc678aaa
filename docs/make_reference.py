"""Writes the files that are made from others: the JSON Schema, the page of keys, our checksums."""

import json
from pathlib import Path

from gm_assist.authoring.creating import described, kit_files
from gm_assist.catalog.files import read_source, scenario_files
from gm_assist.catalog.loading import CHECKED, assembled, file_format, fingerprint
from gm_assist.folders import shipped_folder
from gm_assist.scenario.loading.file_format import parts_in
from gm_assist.scenario.loading.json_schema import json_schema, schema_text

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
    form = file_format()
    schema, lines = json_schema(form), [HEAD]
    for part in form.parts():
        own, keys = schema["$defs"].get(part.__name__, schema), form.keys_of(part)
        lines += [
            f"## {part.heading}",
            "",
            own["description"],
            "",
            "| Key | Default | Meaning |",
            "|---|---|---|",
        ]
        for key, entry in own["properties"].items():
            label = f"**`{key}`**" if key in own.get("required", ()) else f"`{key}`"
            default = f"`{json.dumps(entry['default'])}`" if entry.get("default") else ""
            inner = (one.heading for one in parts_in(keys[key].annotation))
            links = "".join(f" See [{title.lower()}](#{anchor(title)})." for title in inner)
            lines.append(f"| {label} | {default} | {entry['description']}{links} |")
        lines.append("")
    return "\n".join(lines)


def kits_page() -> str:
    lines = [KITS_HEAD]
    for name, path in kit_files(own=False).items():
        about, parameters = described(path)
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
    sums = (
        f"{fingerprint(assembled(read_source(path)).document)}  {path.name}\n"
        for path in scenario_files(shipped_folder())
    )
    return {
        here / "scenario.schema.json": schema_text(file_format()),
        here / "kit-list.md": kits_page(),
        here / "scenario-keys.md": keys_page(),
        shipped_folder() / CHECKED: "".join(sums),
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
