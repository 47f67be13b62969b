import json
from fractions import Fraction
from pathlib import Path

import pytest

from hearthrule import odds, replay, roll

RULES = Path(__file__).parent.parent / "data" / "rules"
ANSWERS = [json.loads(line) for line in (RULES / "answers.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda answer: answer["target"])
def test_a_rule_in_words_has_its_known_odds(answer):
    found = odds(str(RULES / answer["target"]), **answer["params"])
    found = found.of(answer["of"]) if "of" in answer else found
    if "mean" in answer:
        assert (found.mean, found.mean_kind) == (Fraction(answer["mean"]), "exact")
    else:
        assert found.kind == "exact"
        assert [(type(one), one, found[one]) for one in found] == [
            (type(one), one, Fraction(chance)) for one, chance in answer["odds"]
        ]


@pytest.mark.parametrize("file", sorted(RULES.glob("*.rule")), ids=lambda file: file.stem)
def test_a_roll_replays_from_its_faces(file):
    rolled = roll(str(file), seed=5)
    again = replay(str(file), rolled.faces)
    assert (again.outcome, str(again)) == (rolled.outcome, str(rolled))
