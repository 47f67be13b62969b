"""Ways to look at a campaign in a test, and to pick its rules."""

from functools import partial

from hearthrule.campaign.advice import suggestions
from hearthrule.campaign.choosing import choose
from hearthrule.campaign.state import KINDS


def pick(campaign, **typed):
    return campaign.change("house-rules", partial(choose, typed=typed))


def snapshot(campaign):
    return {kind: campaign.store.records(kind) for kind in KINDS}


def who(campaign, name):
    with campaign.look() as play:
        return play.creature(name)


def world(campaign):
    with campaign.look() as play:
        return play.world


def next_step(campaign):
    with campaign.look() as play:
        return suggestions(play)[0].action


def conditions(campaign, name):
    return [condition.name for condition in who(campaign, name).conditions]
