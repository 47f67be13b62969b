"""The dice of one action, each known by whose it is, so that a correction can keep them."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping

from hearthrule.campaign.journal import Cast
from hearthrule.campaign.ledger import key_of
from hearthrule.dice.die import Die
from hearthrule.dice.tray import EnteredTray, Face, Request, listed_faces
from hearthrule.errors import FaceError, concerning, did_you_mean, listing, quote

Faces = Iterable[Face] | str

# Thrown only if an earlier die calls for them, so a player may well enter one that is not needed.
_FOLLOWING = ("damage", "second roll")


class Hand(EnteredTray):
    """Takes a die from those kept, then from its owner's own, then as any tray of entered faces does."""

    def __init__(
        self,
        faces: Faces = (),
        dice: Mapping[str, Faces | int] | None = None,
        ask: Callable[[Request], Face] | None = None,
        seed: int | None = None,
        kept: Iterable[Cast] = (),
    ) -> None:
        super().__init__(seed=seed, given=())
        self._rest = EnteredTray(faces, ask, seed)
        self._names = {key_of(owner): owner for owner in dice or {}}
        self._own = {
            key_of(owner): deque(listed_faces([given] if isinstance(given, int) else given))
            for owner, given in (dice or {}).items()
        }
        self._kept: dict[tuple[str, str], deque[Cast]] = defaultdict(deque)
        for cast in kept:
            self._kept[key_of(cast.owner), cast.die].append(cast)
        self.owner = ""
        """Whose dice come next. If nobody's, each belongs to its label."""
        self.casts: list[Cast] = []

    def throw(self, die: Die, count: int, label: str) -> list[int]:
        owner = self.owner or self.label or "dice"
        if self.owner and self.label.startswith(("second roll", "penalty")):
            owner += " second roll"
        key = key_of(owner)
        own, kept = self._own.get(key), self._kept[key, die.name]
        self._rest.label = owner
        for number in range(1, count + 1):
            face = None
            if own:
                with concerning(f"die:{self._names[key]}"):
                    face = Request(die, owner, number, count).read(own.popleft())
            if kept:
                cast = kept.popleft()
            elif face is not None:
                cast = Cast(owner, die.name, face, True)
            else:
                [face] = self._rest.throw(die, 1, label)
                cast = Cast(owner, die.name, face, self._rest.was_entered(len(self._rest.faces) - 1))
            self.casts.append(cast)
            self.faces.append(cast.face)
        return self.faces[len(self.faces) - count :]

    def was_entered(self, position: int) -> bool:
        return self.casts[position].entered

    def unused(self, known: Iterable[str]) -> list[str]:
        """Words on faces that were entered for a die that was not needed. Any other spare is an error."""
        self._rest.finish()
        owners = dict.fromkeys(cast.owner for cast in self.casts)
        thrown, expected = set(map(key_of, owners)), set(map(key_of, known))
        remarks = []
        for key, left in self._own.items():
            name, spare = (
                self._names[key],
                [quote(face).strip("'") for face in left if face not in (None, "")],
            )
            follows = any(key == f"{one}-{key_of(use)}" for one in expected for use in _FOLLOWING)
            if spare and (follows or (key in expected and key not in thrown)):
                remarks.append(f"Not needed: {name} {listing(spare[:20])}.")
            elif spare and key in thrown:
                raise FaceError(
                    f"There are too many faces for {name}: no die is left for {listing(spare[:20])}.",
                    parameter=f"die:{name}",
                )
            elif spare:
                raise FaceError(
                    f"No die is thrown here for {name}.{did_you_mean(name, owners)}", parameter=f"die:{name}"
                )
        return remarks
