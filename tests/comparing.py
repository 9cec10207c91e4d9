"""Comparing replies, figure by figure."""

import numpy as np
import pytest

STATISTICS = ("global_test", "variable_tests")


def assert_agrees(got, want, rel=1e-9, path="reply"):
    """Keys that `want` lacks are not compared. In an array, 1e-12 of the largest entry counts as zero."""
    if isinstance(want, dict):
        for key, value in want.items():
            assert_agrees(got[key], value, rel, f"{path}.{key}")
    elif isinstance(want, list) and _is_array(want):
        floor = 1e-12 * np.abs(want).max()
        np.testing.assert_allclose(
            np.array(got, float), np.array(want, float), rel, floor, err_msg=path, strict=True
        )
    elif isinstance(want, list):
        assert len(got) == len(want), path
        for index, pair in enumerate(zip(got, want, strict=True)):
            assert_agrees(*pair, rel, f"{path}[{index}]")
    elif isinstance(want, float) or isinstance(got, float):
        assert got == pytest.approx(want, rel=rel, abs=0), path
    else:
        assert got == want, path


def _is_array(values):
    if all(isinstance(row, list) for row in values):
        return len(set(map(len, values))) == 1 and all(map(_is_array, values))
    return all(type(value) in (int, float) for value in values)


def assert_same_analysis(got, want, rel=1e-9):
    """Of two models."""
    sample = {key: want["sample"][key] for key in ("rows_used", "variables", "groups")}
    assert_agrees(got, {"sample": sample} | {key: want[key] for key in STATISTICS}, rel)
