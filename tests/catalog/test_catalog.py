"""The catalog reads a scenario's file only when it is wanted, and finds the same scenario either way."""

import json

import pytest

from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.errors import InvalidInput
from gm_assist.scenario.loading.json_text import ParsedJsonFile, without_comments
from tests.authoring.files import write


def test_a_file_is_read_when_a_scenario_is_first_wanted(tmp_path):
    catalog = ScenarioCatalog(tmp_path)
    write(tmp_path, use="kills")
    assert catalog.find("mine") is catalog.books["mine"]


def test_an_id_that_two_sound_files_have_is_refused_before_the_list_is_read(tmp_path):
    write(tmp_path, use="kills")
    write(tmp_path, "twin", use="kills", id="mine")
    with pytest.raises(InvalidInput, match="have the same id"):
        ScenarioCatalog(tmp_path).find("mine")


def test_a_broken_file_does_not_hide_a_sound_one_with_its_id(tmp_path):
    write(tmp_path, use="kills")
    write(tmp_path, "twin", use="no-such-kit", id="mine")
    assert ScenarioCatalog(tmp_path).path_of("mine") == tmp_path / "mine.json"


def test_the_quick_reading_of_a_shipped_file_drops_comments_and_keeps_slashes_in_texts():
    text = '// A "note"\n{"half": "n // 2", // why\n "say": "\\"//\\\\" // "more"\n}'
    expected = {"half": "n // 2", "say": '"//\\'}
    assert json.loads(without_comments(text)) == ParsedJsonFile(text.encode(), "file").document == expected
