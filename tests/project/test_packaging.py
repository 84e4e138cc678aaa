"""A built wheel works away from the checkout."""

import json
import os
import subprocess
import sys
import zipfile
from importlib.metadata import Distribution
from pathlib import Path

import pytest

from gm_assist import __version__
from tests.paths import CHECKOUT
from tests.scripted_game import shipped


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The wheel, unpacked. It is built from the source archive, so that has to be whole too."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "-o", folder, CHECKOUT], check=True)
    [wheel] = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def python(site, folder, *args, script=""):
    env = {**os.environ, "PYTHONPATH": str(site), "PYTHONUTF8": "1"}
    command = [sys.executable, *args]
    return subprocess.check_output(command, cwd=folder, env=env, input=script, encoding="utf-8")


@pytest.mark.slow
def test_the_wheel_holds_every_module_style_sheet_and_scenario(site):
    def files(folder):
        return {
            file.relative_to(folder) for file in folder.rglob("*") if file.is_file() and file.suffix != ".pyc"
        }

    scenarios = {"scenario_data" / file for file in files(CHECKOUT / "scenario_data")}
    assert files(site / "gm_assist") == files(CHECKOUT / "gm_assist") | scenarios
    assert {path.name for path in site.iterdir()} == {"gm_assist", f"gm_assist-{__version__}.dist-info"}


def test_the_wheel_says_what_it_is_and_claims_no_licence(site):
    [info] = site.glob("*.dist-info")
    metadata = Distribution.at(info).metadata
    classifiers = metadata.get_all("Classifier")
    assert {"tabletop", "miniatures", "game master"} <= set(metadata["Keywords"].split(","))
    assert {"Environment :: Console", "Topic :: Games/Entertainment :: Board Games"} <= set(classifiers)
    assert f"Programming Language :: Python :: {metadata['Requires-Python'].lstrip('>=')}" in classifiers
    assert not [one for one in classifiers if one.startswith("License")]


@pytest.mark.slow
def test_the_installed_command_finds_its_own_scenarios(site, tmp_path):
    [info] = site.glob("*.dist-info")
    command = Distribution.at(info).entry_points["gm-assist"]
    code = (
        f"from gm_assist.folders import shipped_folder; from {command.module} import {command.attr};"
        f"print(shipped_folder()); {command.attr}()"
    )
    folder, listed = python(site, tmp_path, "-c", code, "list").split("\n", 1)
    assert Path(folder).is_relative_to(site)
    assert all(f"{name}: " in listed for name in shipped().books)


def test_the_installed_copy_plays_a_script(site, tmp_path):
    script = "new masquerade Ann Bob Cy\nhost Ann\nnext\ndeal Bob=outcast Cy=arcanist\nnext activation\n"
    script += "kill Cy by Ann\nnext\n"
    replies = python(site, tmp_path, "-m", "gm_assist", "run", "--json", script=script).splitlines()
    assert json.loads(replies[-1])["view"]["winners"] == ["Cy"]
