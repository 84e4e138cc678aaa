"""Writes the files that are made from others: the JSON Schema, the page of keys, our checksums."""

import json
from pathlib import Path

from gm_assist.folders import shipped_folder
from gm_assist.library.library import scenario_files
from gm_assist.library.loading import CHECKED, fingerprint
from gm_assist.scenario.loading.json_schema import json_schema, meanings, schema_text

HEAD = """\
# Scenario keys

Every key and verb of [the scenario format](scenario-format.md). Those in bold are required. This page is
made by `python docs/make_reference.py`.
"""


def keys_page() -> str:
    schema, words = json_schema(), meanings()
    parts, lines = {"Scenario": schema, **schema["$defs"]}, [HEAD]
    for name, own in words.items():
        lines += [f"## {own['_title']}", "", own["_"], "", "| Key | Default | Meaning |", "|---|---|---|"]
        for key in (key for key in own if not key.startswith("_")):
            entry = parts[name]["properties"][key]
            label = f"**`{key}`**" if key in parts[name].get("required", ()) else f"`{key}`"
            default = f"`{json.dumps(entry['default'])}`" if entry.get("default") else ""
            inner = (words[other]["_title"] for other in words if f'/{other}"' in json.dumps(entry))
            links = "".join(f" See [{title.lower()}](#{anchor(title)})." for title in inner)
            lines.append(f"| {label} | {default} | {own[key]}{links} |")
        lines.append("")
    return "\n".join(lines)


def anchor(title: str) -> str:
    return title.lower().replace(" ", "-").replace("'", "")


def pages() -> dict[Path, str]:
    here = Path(__file__).parent
    sums = (f"{fingerprint(path.read_bytes())}  {path.name}\n" for path in scenario_files(shipped_folder()))
    return {
        here / "scenario.schema.json": schema_text(),
        here / "scenario-keys.md": keys_page(),
        shipped_folder() / CHECKED: "".join(sums),
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
