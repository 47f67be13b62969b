"""Odds, outcomes and means that were worked out independently of this engine."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from hearthrule import odds, replay

LINES = (Path(__file__).parents[1] / "data" / "rules.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("answer", list(map(json.loads, LINES)), ids=lambda answer: answer["rule"])
def test_answer(answer):
    name, params = answer["rule"], answer["params"]
    if "faces" in answer:
        outcome = replay(name, answer["faces"], **params).outcome
        assert {field: getattr(outcome, field) for field in answer["outcome"]} == answer["outcome"]
        return
    found = odds(name, **params)
    if "mean" in answer:
        for field, mean in answer["mean"].items():
            assert found.of(field).mean_kind == "exact"
            assert float(found.of(field).mean) == pytest.approx(mean, abs=1e-11)
        return
    assert found.kind == "exact"
    for field, chances in answer["odds"].items():
        assert dict(found.of(field)) == {value: Fraction(chance) for value, chance in chances}
