"""Puts a campaign through one kind of mishap, in a process of its own: mishaps.py KIND FILE.

Each action gives all four characters 1 gold, so a lost or half-applied one shows in their purses.
"""

import os
import resource
import signal
import sys
import time
from random import Random

from hearthrule import Campaign, InputError


def gains(path):
    with Campaign(path) as campaign, campaign.look() as play:
        purses = {one.gold - start for one, start in zip(play.party, (240, 85, 410, 60), strict=True)}
        assert purses == {campaign.store.revision() - 1}, purses
        return purses.pop()


def writer(path, times, acknowledge):
    if child := os.fork():
        return child
    try:
        with Campaign(path) as campaign:
            for _ in range(times):
                campaign.play("award", gold=4)
                os.write(acknowledge, b".")
    except BaseException:
        os._exit(1)
    os._exit(0)


def kills(path):
    random, interrupted = Random(1), 0
    with Campaign(path) as campaign:
        campaign.play("award", gold=4)
    for _ in range(200):
        before, (reading, writing) = gains(path), os.pipe()
        child = writer(path, 10**6, writing)
        os.close(writing)
        acknowledged = os.read(reading, 1)
        time.sleep(random.uniform(0, 0.006))
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        with os.fdopen(reading, "rb") as rest:
            acknowledged += rest.read()
        interrupted += os.access(f"{path}-journal", os.F_OK)
        assert acknowledged
        assert gains(path) - before - len(acknowledged) in (0, 1)
    assert interrupted, "no kill fell inside a transaction"
    print(interrupted, "of 200 kills fell inside a transaction")


def writers(path):
    _, writing = os.pipe()
    children = [writer(path, 100, writing) for _ in range(2)]
    assert [os.waitpid(child, 0)[1] for child in children] == [0, 0]
    assert gains(path) == 200


def full_disk(path):
    _, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    acknowledged = 0
    with Campaign(path) as campaign:
        resource.setrlimit(resource.RLIMIT_FSIZE, (campaign.path.stat().st_size + 40_000, hard))
        try:
            for _ in range(100):
                campaign.play("award", gold=4)
                acknowledged += 1
        except InputError as error:
            assert "disk full" in str(error), error
        assert 0 < acknowledged == gains(path) < 100
        resource.setrlimit(resource.RLIMIT_FSIZE, (hard, hard))
        campaign.play("award", gold=4)
    assert gains(path) == acknowledged + 1


if __name__ == "__main__":
    {"kills": kills, "writers": writers, "full-disk": full_disk}[sys.argv[1]](sys.argv[2])
