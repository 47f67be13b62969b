"""What every route works with: the campaign, the rules and the workers."""

import threading
from collections.abc import Sequence
from pathlib import Path

from flask import current_app

from hearthrule.campaign.actions import actions
from hearthrule.campaign.campaign import Campaign
from hearthrule.web.library import Library
from hearthrule.web.workers import Answerer, Workers


class Resources:
    def __init__(self, path: Path, rule_files: Sequence[str], share_address: str | None) -> None:
        self.path = path
        self.library = Library(rule_files)
        self.workers: Answerer = Workers(path, rule_files)
        self.share_address = share_address
        self._local = threading.local()
        self._opened: list[Campaign] = []

    @property
    def campaign(self) -> Campaign:
        """Each thread has its own connection."""
        if not hasattr(self._local, "campaign"):
            guests = [rule for key, rule in self.library.from_files.items() if key not in actions()]
            self._local.campaign = Campaign(self.path, guests)
            self._opened.append(self._local.campaign)
        found: Campaign = self._local.campaign
        return found

    def close(self) -> None:
        self.workers.close()
        for campaign in self._opened:
            campaign.store.close()


def resources() -> Resources:
    found: Resources = current_app.extensions["hearthrule"]
    return found
