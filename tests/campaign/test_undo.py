import tempfile
from functools import partial
from pathlib import Path
from random import Random

from campaigns import snapshot
from generated_table_rules import first_option, table_rules
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from hearthrule import Campaign, InputError
from hearthrule.campaign.actions import actions
from hearthrule.campaign.advice import suggestions
from hearthrule.campaign.demo import start_demo
from hearthrule.campaign.party import edit_character
from hearthrule.engine.rule.parameters import REQUIRED
from hearthrule.views.campaign_text import status_text

SEEDS = st.integers(0, 10_000)
VALUES = {
    "monsters": ["1d4 cellar goblin", "lantern spider + cairn sleeper", "chimney drake"],
    "amount": [1, 3, 30],
    "condition": ["prone", "mad"],
    "spell": ["Sleep", "Light"],
    "what": ["gold", "food", "oil", "nothing", "2d6", "dungeon omens"],
    "kind": ["will", "deflect", "moonwort", "stillwater", "black whisper"],
    "costs": ["lost", "slow, dropped", "separated"],
    "text": ["<b>Hm</b>"],
    "bonus": [-3, 5],
    "gold": [9_000],
    "turns": [7],
    "name": ["luck", "doom"],
    "to": [0, 4],
}


class Evening(RuleBasedStateMachine):
    """The model is a list of the states passed through, and a place in it."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.campaign = Campaign(Path(self.folder.name) / "played")
        self.states, self.place = [snapshot(self.campaign)], 0
        self.attempt(partial(self.campaign.change, "demo", start_demo))

    def attempt(self, change):
        try:
            change()
        except InputError:
            return
        self.place += 1
        self.states[self.place :] = [snapshot(self.campaign)]

    def params(self, action, random):
        with self.campaign.look() as play:
            names = [one.name for one in (*play.party, *play.foes)] or ["Nobody"]
        values = VALUES | {"who": names, "at": names}
        return {
            item.name: random.choice(values[item.name])
            for item in actions()[action].parameters
            if item.default is REQUIRED or (item.name in values and random.random() < 0.3)
        }

    @rule(action=st.sampled_from(sorted(actions())), seed=SEEDS)
    def any_action(self, action, seed):
        params = self.params(action, Random(seed))
        self.attempt(partial(self.campaign.play, action, seed=seed, decide=first_option, **params))

    @rule(seed=SEEDS)
    def save_rules_that_act(self, seed):
        self.attempt(partial(self.campaign.save_rules, table_rules(Random(seed)), replace=True))

    @rule(seed=SEEDS)
    def play_a_rule(self, seed):
        choose = Random(seed).choice
        played = partial(self.campaign.play, "venture", who="Hild", seed=seed)
        self.attempt(partial(played, decide=lambda _, options: choose(options)))

    @rule(seed=SEEDS, times=st.integers(1, 6))
    def follow_the_advice(self, seed, times):
        random = Random(seed)
        for _ in range(times):
            with self.campaign.look() as play:
                steps = suggestions(play)
            for action, _, params in steps[:1] if not steps or steps[0].action != "travel" else steps[1:2]:
                needed = {
                    name: value
                    for name, value in self.params(action, random).items()
                    if name in ("monsters", "costs")
                }
                place = self.place
                self.attempt(
                    partial(
                        self.campaign.play,
                        action,
                        seed=random.randrange(999),
                        decide=first_option,
                        **params,
                        **needed,
                    )
                )
                assert needed or self.place > place, f"{action} was advised, and refused"

    @rule(bonus=st.integers(-20, 20))
    def correct(self, bonus):
        self.attempt(partial(self.campaign.correct, bonus=bonus, decide=first_option))

    @rule(total=st.integers(0, 30))
    def overrule(self, total):
        last = self.campaign.store.to_undo()
        for result in [one for one in (last.results if last else ()) if not one.rule][:1]:
            ruling = {name: total > 9 if type(was) is bool else total for name, was in result.outcome.items()}
            self.attempt(
                partial(self.campaign.overrule, result.name, "So be it.", decide=first_option, **ruling)
            )

    @rule(level=st.integers(1, 9), name=st.sampled_from(["Wren", "Éowa"]))
    def edit(self, level, name):
        self.attempt(
            partial(
                self.campaign.change,
                "edit",
                partial(edit_character, name="Wren", changes={"level": level, "name": name}),
            )
        )

    @precondition(lambda self: self.place > 0)
    @rule(seed=SEEDS)
    def undo(self, seed):
        steps = 1 + seed % self.place if seed % 3 == 0 else 1
        self.campaign.undo(steps)
        self.place -= steps

    @precondition(lambda self: self.place < len(self.states) - 1)
    @rule(seed=SEEDS)
    def redo(self, seed):
        steps = 1 + seed % (len(self.states) - 1 - self.place)
        self.campaign.redo(steps)
        self.place += steps

    @rule()
    def move_to_an_import_of_the_export(self):
        exported, journal = b"".join(self.campaign.export()), self.campaign.journal(10**6)
        self.campaign.store.close()
        self.campaign = Campaign(self.campaign.path.with_name(self.campaign.path.name + "+"))
        self.campaign.restore(exported)
        assert (b"".join(self.campaign.export()), self.campaign.journal(10**6)) == (exported, journal)

    @invariant()
    def the_state_is_the_models(self):
        assert snapshot(self.campaign) == self.states[self.place]
        with self.campaign.look() as play:
            assert all(0 <= one.hp <= one.max_hp for one in (*play.party, *play.foes))
            assert status_text(play)

    def teardown(self):
        self.campaign.store.close()
        self.folder.cleanup()


TestEvening = Evening.TestCase
TestEvening.settings = settings(
    max_examples=25,
    stateful_step_count=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
