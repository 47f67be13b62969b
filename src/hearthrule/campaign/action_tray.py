"""The dice of one action, each known by whose it is and what it is for. No typed face is ever lost."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from hearthrule.campaign.journal import ThrownDie, owner_of
from hearthrule.campaign.naming import named
from hearthrule.dice.die import Die
from hearthrule.dice.tray import BLANKS, EnteredTray, Face, Request, as_number, listed_faces
from hearthrule.errors import FaceError, InputError, concerning, did_you_mean, quote
from hearthrule.fight.records import Creature, key_of

Faces = Iterable[Face] | str

# Thrown only if an earlier die calls for them, so a player may well enter one that is not needed.
_FOLLOWING = ("damage", "second roll", "injury", "poison", "fire", "dousing")
_PLAIN_SUM = re.compile(
    r"(?:[-+*x\u00d7/\d\s().,<>=]|d(?=\d)|max|min(?=\()|floor|ceil|\[[^\]]*\])*", re.IGNORECASE
)


class ActionTray(EnteredTray):
    """Takes a die from those kept, then from its owner's own, then from the faces in order, or else rolls it."""

    def __init__(
        self,
        faces: Faces = (),
        dice: Mapping[str, Faces | int] | None = None,
        ask: Callable[[Request], Face] | None = None,
        seed: int | None = None,
        kept: Sequence[ThrownDie] = (),
    ) -> None:
        super().__init__(seed=seed, given=())
        self._rest = EnteredTray((), ask, seed)
        self._in_order = deque(listed_faces(faces))
        self._names = {key_of(owner): owner for owner in dice or {}}
        self._own = {
            key_of(owner): deque(listed_faces([given] if isinstance(given, int) else given))
            for owner, given in (dice or {}).items()
        }
        self._kept: dict[tuple[str, str], deque[ThrownDie]] = defaultdict(deque)
        for throw in kept:
            self._kept[key_of(throw.owner), throw.die].append(throw)
        self._known: dict[str, tuple[str, str]] = {}
        self.who = ""
        """Whose dice come next. If nobody's, each belongs to its label."""
        self.thrown: list[ThrownDie] = []
        self.rolled: list[tuple[ThrownDie, Die]] = []
        """The dice that were neither kept nor typed."""

    def meet(self, creatures: Sequence[Creature], rules: Sequence[str] = ()) -> None:
        """Learn who is there, so that an owner's name can be shortened as it can anywhere else.

        The group's own `rules` may or may not come to throw dice, for themselves or for anyone.
        """
        self._known |= {key_of(rule): (rule, "") for rule in rules}
        for typed in self._own.keys() - self._known.keys():
            role = next((role for role in (*rules, *_FOLLOWING) if typed.endswith(f"-{key_of(role)}")), "")
            with suppress(InputError):
                who = named(typed.removesuffix(f"-{key_of(role)}") if role else typed, creatures, "").name
                self._known[typed] = owner_of(who, role), role
                self._own.setdefault(key_of(owner_of(who, role)), self._own[typed])
                self._names.setdefault(key_of(owner_of(who, role)), self._names[typed])

    def throw(self, die: Die, count: int, label: str) -> list[int]:
        who, role = (self.who, self.role) if self.who else (self.role or self.label or "dice", "")
        owner = owner_of(who, role)
        key = key_of(owner)
        own, kept, spare = self._own.get(key), self._kept[key, die.name], self._kept[key, ""]
        if kept and kept[0].summed not in (0, count):
            spare.appendleft(whole([kept.popleft() for _ in range(kept[0].summed)]))
        if not kept and (total := self._total(die, count, spare or own or self._in_order)) is not None:
            share, more = divmod(total, count)
            thrown = [
                ThrownDie(owner, die.name, share + (place < more), True, role, count)
                for place in range(count)
            ]
        else:
            thrown = []
            for number in range(1, count + 1):
                if kept:
                    thrown.append(kept.popleft())
                elif spare and spare[0].face in die.faces:
                    thrown.append(replace(spare.popleft(), owner=owner, die=die.name, role=role))
                else:
                    thrown.append(self._fresh(Request(die, owner, number, count), role, label))
        self.thrown += thrown
        self.faces += [throw.face for throw in thrown]
        return [throw.face for throw in thrown]

    def was_entered(self, position: int) -> bool:
        return self.thrown[position].entered

    def unused(self) -> list[ThrownDie]:
        """What was kept or typed, and not needed. It is an error only if it makes no sense."""
        spare = [throw for thrown in self._kept.values() for throw in thrown]
        spare += [ThrownDie("", "", face, True) for face in _numbers(self._in_order, "faces")]
        owners = self._known | {key_of(throw.owner): (throw.owner, throw.role) for throw in self.thrown}
        for key, left in self._own.items():
            name = self._names[key]
            if (faces := _numbers(left, f"die:{name}")) and key not in owners:
                hint = did_you_mean(name, (throw.owner for throw in self.thrown))
                raise FaceError(f"No die is thrown here for {name}.{hint}", parameter=f"die:{name}")
            spare += [ThrownDie(owners[key][0], "", face, True, owners[key][1]) for face in faces]
            left.clear()
        return spare

    def _fresh(self, request: Request, role: str, label: str) -> ThrownDie:
        die, owner, key, face = request.die, request.label, key_of(request.label), None
        if own := self._own.get(key):
            with concerning(f"die:{self._names[key]}"):
                face = request.read(own.popleft())
        if face is None and self._in_order:
            face = request.read(self._in_order.popleft())
        if face is not None:
            return ThrownDie(owner, die.name, face, True, role)
        self._rest.label = owner
        [face] = self._rest.throw(die, 1, label)
        throw = ThrownDie(owner, die.name, face, self._rest.was_entered(len(self._rest.faces) - 1), role)
        if not throw.entered:
            self.rolled.append((throw, die))
        return throw

    def _total(self, die: Die, count: int, typed: "deque[Face] | deque[ThrownDie]") -> int | None:
        """One number for several dice is their total, if it is the last typed or can be no face."""
        if count < 2 or not typed or not isinstance(die.faces, range) or not _PLAIN_SUM.fullmatch(self.text):
            return None
        number = as_number(typed[0].face if isinstance(typed[0], ThrownDie) else typed[0])
        if number is None or not count * die.faces[0] <= number <= count * die.faces[-1]:
            return None
        if number in die.faces and len(typed) > 1 and not getattr(typed[0], "summed", 0):
            return None
        typed.popleft()
        return number


def whole(shares: Sequence[ThrownDie]) -> ThrownDie:
    """A typed total, once it is no longer shared among dice."""
    return ThrownDie(shares[0].owner, "", sum(throw.face for throw in shares), True, shares[0].role, 1)


def _numbers(typed: Iterable[Face], parameter: str) -> list[int]:
    numbers = []
    for face in typed:
        if (number := as_number(face)) is not None:
            numbers.append(number)
        elif face is not None and str(face).strip() not in BLANKS:
            raise FaceError(f"{quote(face)} is not a face of any die.", parameter=parameter)
    return numbers
