"""The engine against the independent model in tests/model, on every tick of random games."""

import pathlib
import sys

import pytest

sys.path.append(str(pathlib.Path(__file__).resolve().parents[1]))
from model.compare import disagreement  # noqa: E402


@pytest.mark.parametrize("seed", range(1, 301))
def test_the_engine_plays_as_the_model_does(binary, tmp_path, seed):
    found = disagreement(binary, tmp_path, seed)
    if found:
        pytest.fail(f"seed {seed}, in {tmp_path}: {found}", pytrace=False)
