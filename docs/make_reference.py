"""Writes the JSON Schema, and the reference pages that are made from the program and its scenarios.

The hand-written parts of the pages are in `reference_text.toml`.
"""

import inspect
import json
import pkgutil
import re
import textwrap
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import click
from textual.binding import Binding
from textual.keys import format_key

import gm_assist.tui
from gm_assist.authoring.kit_guide import describe_kit, kit_files
from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.cli.main import cli
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.folders import shipped_folder
from gm_assist.mechanics.installed import ScenarioFile
from gm_assist.reports.player_rules import rule_sections
from gm_assist.scenario.loading.json_schema import heading, json_schema, schema_text
from gm_assist.scenario.schema.base import keys_of, models_in, models_under
from gm_assist.tui import reading

DOCS = Path(__file__).parent
TEXT = tomllib.loads((DOCS / "reference_text.toml").read_text(encoding="utf-8"))
NOTICE = "<!-- Made by `python docs/make_reference.py`. Do not edit this page by hand. -->"
KEY_NAMES = {
    **{"up": "↑", "down": "↓", "left": "←", "right": "→"},
    **{"escape": "Esc", "pageup": "Page Up", "pagedown": "Page Down"},
}


def markdown_page(parts: Iterable[str]) -> str:
    """Join headings, paragraphs and tables into a page, leaving out any that are empty."""
    return "\n\n".join(part.strip() for part in (*parts, NOTICE) if part) + "\n"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Return a Markdown table, or an empty text if there are no rows."""
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows]
    return "\n".join([f"| {' | '.join(headings)} |", "|---" * len(headings) + "|", *lines]) if lines else ""


def anchor(title: str) -> str:
    return title.lower().replace(" ", "-").replace("'", "")


def shipped_scenarios() -> list[Rulebook]:
    return list(ScenarioCatalog(shipped_folder()).books.values())


def scenario_keys_page() -> Iterator[str]:
    """Yield the page of every key that a scenario file can have."""
    yield TEXT["scenario-keys"]["opening"]
    schema = json_schema(ScenarioFile)
    for part in models_under(ScenarioFile):
        own, keys, rows = schema["$defs"].get(part.__name__, schema), keys_of(part), []
        for key, entry in own["properties"].items():
            label = f"**`{key}`**" if key in own.get("required", ()) else f"`{key}`"
            default = f"`{json.dumps(entry['default'])}`" if entry.get("default") else ""
            inner = (heading(one) for one in models_in(keys[key].annotation))
            links = "".join(f" See [{title[0].lower()}{title[1:]}](#{anchor(title)})." for title in inner)
            rows.append((label, default, entry["description"] + links))
        yield from (f"## {heading(part)}", own["description"], table(("Key", "Default", "Meaning"), rows))


def kit_list_page() -> Iterator[str]:
    """Yield the page of the shipped kits and their parameters."""
    yield TEXT["kit-list"]["opening"]
    for name, path in kit_files(with_users_own=False).items():
        about, parameters = describe_kit(path)
        rows = []
        for one in parameters:
            label = f"`{one.name}`" if one.default else f"**`{one.name}`**"
            default = f"`{one.default}`" if one.default and one.default != "its key" else one.default or ""
            rows.append((label, default, one.text))
        yield from (f"## {name}", about, table(("Parameter", "Default", "Meaning"), rows))


def command_line_page() -> Iterator[str]:
    """Yield the page of every command and flag, from the text that `--help` prints."""
    text, root = TEXT["command-line"], click.Context(cli, info_name="gm-assist")
    commands = {name: cli.get_command(root, name) for name in cli.list_commands(root)}
    listed = {name: command for name, command in commands.items() if command and not command.hidden}
    yield text["opening"]
    yield table(
        ("Command", "What it does"),
        ((f"[`{name}`](#{name})", command.get_short_help_str(limit=999)) for name, command in listed.items()),
    )
    yield from ("## gm-assist by itself", *help_paragraphs(cli), text["general"], flags_table(cli, root))
    for name, command in listed.items():
        context = click.Context(command, info_name=name, parent=root)
        usage = " ".join(command.collect_usage_pieces(context)).replace("[OPTIONS]", "[FLAGS]")
        yield from (f"## {name}", f"```text\ngm-assist {name} {usage}\n```")
        yield from help_paragraphs(command)
        yield from (flags_table(command, context), text["notes"][name])
    yield text["closing"]


def help_paragraphs(command: click.Command) -> Iterator[str]:
    """Yield a command's help as Markdown. A paragraph that Click does not re-wrap becomes a code block."""
    for paragraph in inspect.cleandoc(command.help or "").split("\n\n"):
        if paragraph.startswith("\b"):
            lines = textwrap.dedent(paragraph.removeprefix("\b\n"))
            yield f"```text\n{lines}\n```"
        else:
            yield flags_as_code(paragraph)


def flags_as_code(text: str) -> str:
    """Put each flag in a text between backticks, so that its two hyphens are shown as they are typed."""
    return re.sub(r"(?<![\w`-])--[a-z][a-z-]*", r"`\g<0>`", text)


def flags_table(command: click.Command, context: click.Context) -> str:
    """Return the table of a command's flags, each with the range of numbers that it accepts."""
    rows = []
    for flag in command.params:
        if isinstance(flag, click.Option) and (record := flag.get_help_record(context)):
            meaning = flags_as_code(flag.help or "")
            if isinstance(kind := flag.type, click.IntRange):
                limits = f"at least {kind.min}" if kind.max is None else f"from {kind.min} to {kind.max}"
                meaning += f" The number must be {limits}."
            rows.append((f"`{record[0]}`", " ".join(meaning.split())))
    return table(("Flag", "What it does"), rows)


def rulings_page() -> Iterator[str]:
    """Yield the page of each shipped scenario's rulings, as its rules page has them, and its options."""
    yield TEXT["rulings"]["opening"]
    for book in shipped_scenarios():
        scenario, rows = book.scenario, []
        yield f"## {scenario.title}"
        yield f"[The scenario's own page]({scenario.id}.md) explains how the app runs this game."
        for section in rule_sections(book):
            if section.kind == "rulings":
                yield f"### {section.title}"
                yield from (f"**{question}** {answer}" for question, answer in section.entries)
        for name, spec in scenario.options.items():
            option = book.options[name]
            values = "<br>".join(f"`{word}` — {meaning}" for word, meaning in option.choices.items())
            values = values or f"Any whole number from {spec.min} to {spec.max}"
            rows.append((f"`{name}`", option.question, values, f"`{option.default}`"))
        yield "### All the options" if rows else ""
        yield table(("Option", "Question", "Values", "Default"), rows)


def keys_page() -> Iterator[str]:
    """Yield the page of every key that can be pressed, screen by screen and then scenario by scenario."""
    text, bindings = TEXT["keys"], bindings_by_class()
    if missing := bindings.keys() - {
        name for screen in text["screens"] for name in screen.get("classes", ())
    }:
        raise ValueError(f"Add {', '.join(sorted(missing))} to a screen's classes in reference_text.toml.")
    yield text["opening"]
    for screen in text["screens"]:
        bound = [binding for name in screen.get("classes", ()) for binding in bindings[name]]
        yield from (f"## {screen['title']}", screen["about"])
        yield from (table(("Key", "What it does"), screen_keys(screen, bound)), screen.get("after", ""))
    yield text["scenarios"]
    for book in shipped_scenarios():
        yield from (f"### {book.scenario.title}", table(("Key", "Menu entry", "When"), scenario_keys(book)))


def bindings_by_class() -> dict[str, list[Binding]]:
    """Return the key bindings of each screen and widget that declares any, by the name of its class."""
    modules = pkgutil.walk_packages(gm_assist.tui.__path__, "gm_assist.tui.")
    return {
        name: list(Binding.make_bindings(member.BINDINGS))
        for module in modules
        for name, member in inspect.getmembers(import_module(module.name), inspect.isclass)
        if member.__module__ == module.name and "BINDINGS" in vars(member)
    }


def screen_keys(screen: Mapping[str, Any], bindings: Sequence[Binding]) -> Iterator[tuple[str, str]]:
    """Yield the keys of one screen with their meanings: from its help page, its menus and its bindings."""
    in_help = getattr(reading, screen["help"]) if "help" in screen else {}
    written = in_help | screen.get("menu", {})
    yield from ((keycaps(keys.split(", ")), meaning) for keys, meaning in written.items())
    explained = {key for keys in in_help for key in keys.split(", ")}
    meanings, keys_by_action = screen.get("actions", {}), dict[str, list[str]]()
    for binding in bindings:
        action, key = binding.action.partition("(")[0].removeprefix("app."), key_name(binding.key)
        if key not in explained:
            keys_by_action.setdefault(action, []).append(key)
    if wrong := meanings.keys() ^ keys_by_action.keys():
        raise ValueError(f'Add or remove {sorted(wrong)} under "{screen["title"]}" in reference_text.toml.')
    yield from ((keycaps(dict.fromkeys(keys_by_action[action])), text) for action, text in meanings.items())


def key_name(key: str) -> str:
    """Turn Textual's name for a key into the one on the keyboard, such as `?` for `question_mark`."""
    if len(character := format_key(key)) == 1 and character.isascii():
        return character
    return KEY_NAMES.get(key, key.title())


def keycaps(keys: Iterable[str]) -> str:
    """List keys as the manual writes them: a character as code, and a named key such as Enter as a word."""
    return ", ".join(f"`{key}`" if len(key) == 1 and key.isascii() else key for key in keys)


def scenario_keys(book: Rulebook) -> Iterator[tuple[str, str, str]]:
    """Yield the key, the label and the phases of each of a scenario's menu entries that has a set key."""
    for name, action in book.actions.items():
        key, menu = action.presentation.key, action.presentation.menu
        if key and menu == "now":
            yield f"`{key}`", action.label, phases_in_words(book, action)
        elif key and menu == "ledger" and name in book.scenario.actions:
            yield f"`{key}`", action.label, "In the ledger"
    for fact in book.facts.recordable.values():
        if fact.key:
            yield f"`{fact.key}`", fact.field.label, "At any time in a turn"


def phases_in_words(book: Rulebook, action: Action) -> str:
    """Name the phases in which an action can be taken."""
    phases, turn = book.scenario.phases, {phase.id for phase in book.scenario.phases.turn}
    all_turn = action.phases >= turn
    names = [
        (phase.name or phase.id.replace("-", " ")).capitalize()
        for phase in (*phases.setup, *([] if all_turn else phases.turn), *phases.closing)
        if phase.id in action.phases
    ]
    return ", ".join(["At any time in a turn"] * all_turn + names)


def pages() -> dict[Path, str]:
    """Return the text that each generated file should have."""
    makers = {
        "command-line.md": command_line_page,
        "keys.md": keys_page,
        "kit-list.md": kit_list_page,
        "rulings.md": rulings_page,
        "scenario-keys.md": scenario_keys_page,
    }
    made = {DOCS / "reference" / name: markdown_page(make()) for name, make in makers.items()}
    return {DOCS / "scenario.schema.json": schema_text(ScenarioFile), **made}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
