"""A model that a reader trained is found by its name, from wherever a chapter is run."""

import json
import shutil
import sys

import pytest

from multimind import paths
from multimind.arena import arm_table, play_arm
from multimind.errors import InputError
from multimind.paths import MODELS, RESULTS, digest, out_folder
from multimind.reasoner import checkpoint_path
from multimind.results.provenance import model_digests

AGENT = "multimind:checkpoint=trained:budget=5"


def keep_as(name, shipped="foresight"):
    (folder := out_folder() / "models").mkdir(parents=True, exist_ok=True)
    return shutil.copy(MODELS / f"{shipped}.safetensors", folder / f"{name}.safetensors")


def test_rows_know_a_trained_model_by_its_name_and_its_weights():
    with pytest.raises(InputError, match="run the chapter `training`"):
        checkpoint_path("trained")
    for shipped in ("foresight", "foresight-2"):
        keep_as("trained", shipped)
        names = arm_table(AGENT).model_names()
        assert model_digests(names) == {"trained": digest(checkpoint_path(shipped))}


def test_a_shipped_name_means_the_shipped_model():
    file = keep_as("selfplay")
    assert model_digests(["selfplay"])["selfplay"] == digest(MODELS / "selfplay.safetensors")
    assert arm_table(f"multimind:checkpoint={file}").model_names() == [str(file)]


@pytest.mark.parametrize("kind", ["cloned", "lifelike", "generated"])
def test_an_opponents_weights_are_known_by_name_and_not_by_where_the_book_is(kind):
    names = arm_table("bayes", kind).model_names()
    assert model_digests(names) == {kind: digest(MODELS / f"{kind}.json")}


def test_recorded_rows_rest_on_the_shipped_models_alone():
    named = {
        name for file in RESULTS.glob("*.json") for name in json.loads(file.read_text())["models"]
    }
    assert named <= {file.stem for file in MODELS.iterdir()}


@pytest.fixture
def in_a_notebook(monkeypatch):
    monkeypatch.delenv("MULTIMIND_OUT")
    monkeypatch.setitem(sys.modules, "ipykernel", sys)


def test_the_name_holds_in_the_books_folder_and_in_notebooks(in_a_notebook, tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "HOME", tmp_path)
    (tmp_path / "notebooks").mkdir()
    monkeypatch.chdir(tmp_path / "notebooks")
    keep_as("trained")
    monkeypatch.chdir(tmp_path)
    assert checkpoint_path("trained") == tmp_path / "_build/models/trained.safetensors"


def test_workers_of_a_notebook_kept_elsewhere_find_it(in_a_notebook, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    keep_as("trained")
    assert play_arm(AGENT, games=11, workers=2).equals(play_arm(AGENT, games=11))
