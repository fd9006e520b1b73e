"""What every stored file shares."""

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file
from safetensors.torch import save_file

from multimind.formats import read_arrays, replacing
from multimind.game import InputError
from multimind.paths import MODELS


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    (path := tmp_path / "kept").write_text("whole")
    with pytest.raises(KeyboardInterrupt), replacing(path) as partial:
        partial.write_text("ha")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["whole"]


@pytest.mark.parametrize("path", sorted(MODELS.glob("*.safetensors")), ids=lambda path: path.stem)
def test_numpy_reads_a_checkpoint_as_the_library_does(path):
    np.testing.assert_equal(read_arrays(path)[0], load_file(path))


def test_half_precision_is_read_and_any_cut_is_refused(tmp_path):
    path, values = tmp_path / "half", torch.tensor([[1.5, -2.0]])
    save_file({"a": values.bfloat16(), "b": values.half()}, path, {"multimind": '{"format": 1}'})
    assert [array.tolist() for array in read_arrays(path)[0].values()] == [[[1.5, -2.0]]] * 2
    for length, data in enumerate([path.read_bytes()] * path.stat().st_size):
        path.write_bytes(data[:length])
        with pytest.raises(InputError, match="cut short"):
            read_arrays(path)
