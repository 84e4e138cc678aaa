"""Small scenario files, and scripts with expectations to play on them."""

import json
from pathlib import Path

from gm_assist.authoring.expectations import check_script
from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.script import ScriptSession

HEAD = {"format": 1, "id": "mine", "title": "Mine", "players": {"min": 2, "max": 4}}


def write(folder, name="mine", head=HEAD, **keys):
    """Each key is on a line of its own, from line 2."""
    path = Path(folder) / f"{name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    entries = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in (head | keys).items())
    path.write_text("{\n" + ",\n".join(entries) + "\n}")
    return path


def played(path, script, players="Ann Bob Cy"):
    session = ScriptSession(ScenarioCatalog(), folder=path.parent)
    result = check_script(
        session, [f"new {path.name} {players} seed=1", *script.replace(";", "\n").splitlines()]
    )
    assert result.failures == []
    return session


POOL = {
    "hunt": {"text": "Kill it.", "vp": 3, "note": True},
    "hold-on": {"text": "Hold.", "vp": 1, "times": 2},
    "quiet": {"text": "Score nothing.", "vp": 5, "at_the_end": "me.vp == 0"},
}

ROLES = {
    "roles": {
        "wolf": {"count": 2, "team": "pack"},
        "seer": {"team": "village"},
        "farmer": {"team": "village"},
    },
    **{"everyone_else": "farmer", "know_each_other": "pack", "hunted": "pack"},
}

VILLAGE = {"hidden-roles": ROLES, "night": {"killers": "pack", "seer": "seer"}, "votes": {}}
