"""The dice of one action, each known by whose it is and what it is for. No typed face is ever lost."""

from collections import Counter, defaultdict, deque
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


class ActionTray(EnteredTray):
    """Takes a die from its owner's own, in place of one kept, then from those kept, then from the faces in order.

    Any other is rolled.
    """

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
        self._attacks: Counter[str] = Counter()
        self._after_attacks: dict[str, deque[Face]] = defaultdict(deque)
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

    def expect_attacks(self, who: str, count: int) -> None:
        """Any more numbers that were typed as theirs are for what follows an attack, such as its damage."""
        self._attacks[who] += count

    def throw(self, die: Die, count: int, label: str) -> list[int]:
        who, role = self._thrower
        owner = owner_of(who, role)
        key = key_of(owner)
        (name, own), kept, spare = self._typed(who, role), self._kept[key, die.name], self._kept[key, ""]
        if kept and kept[0].summed and own and _is_blank(own[0]):
            own.popleft()
            own = None
        if kept and kept[0].summed and (own or kept[0].summed != count or not die.is_summed):
            spare.appendleft(whole([kept.popleft() for _ in range(kept[0].summed)]))
        if own and spare and not _is_blank(own[0]):
            spare.popleft()
        typed = own or (None if kept else spare or self._in_order)
        if typed and (total := self._total(die, count, typed, name or owner)) is not None:
            typed.popleft()
            for _ in range(min(count, len(kept))):
                kept.popleft()
            share, more = divmod(total, count)
            thrown = [
                ThrownDie(owner, die.name, share + (place < more), True, role, count)
                for place in range(count)
            ]
        else:
            thrown = []
            for number in range(1, count + 1):
                request = Request(die, owner, number, count)
                with concerning(f"die:{name}"):
                    face = request.read(own.popleft()) if own else None
                old = kept.popleft() if kept else None
                if old and face in (None, old.face):
                    thrown.append(old)
                elif face is not None:
                    thrown.append(ThrownDie(owner, die.name, face, True, role))
                elif spare and spare[0].face in die.faces:
                    thrown.append(replace(spare.popleft(), owner=owner, die=die.name, role=role))
                else:
                    thrown.append(self._fresh(request, role, label))
        self.thrown += thrown
        self.faces += [throw.face for throw in thrown]
        return [throw.face for throw in thrown]

    def expect_cards(self, deck: Die, count: int) -> None:
        name, own = self._typed(*self._thrower)
        if len(typed := own or self._in_order) == 1:
            self._total(deck, count, typed, name)

    @property
    def _thrower(self) -> tuple[str, str]:
        return (self.who, self.role) if self.who else (self.role or self.label or "dice", "")

    def was_entered(self, position: int) -> bool:
        return self.thrown[position].entered

    def unused(self) -> list[ThrownDie]:
        """What was kept or typed, and not needed. It is an error only if it makes no sense."""
        spare = [
            throw for (key, _), thrown in self._kept.items() for throw in thrown if not self._own.get(key)
        ]
        spare += [ThrownDie("", "", face, True) for face in _numbers(self._in_order, "faces")]
        owners = self._known | {key_of(throw.owner): (throw.owner, throw.role) for throw in self.thrown}
        surplus = [
            ThrownDie(owner_of(who, "damage"), "", face, True, "damage")
            for who in self._attacks
            for face in _numbers(self._surplus(who), f"die:{self._names.get(key_of(who))}")
        ]
        for key, left in self._own.items():
            name = self._names[key]
            if (faces := _numbers(left, f"die:{name}")) and key not in owners:
                hint = did_you_mean(name, (throw.owner for throw in self.thrown))
                raise FaceError(f"No die is thrown here for {name}.{hint}", parameter=f"die:{name}")
            spare += [ThrownDie(owners[key][0], "", face, True, owners[key][1]) for face in faces]
            left.clear()
        return spare + surplus

    def _typed(self, who: str, role: str) -> tuple[str, deque[Face] | None]:
        """The numbers that wait for these dice, and the name that they were typed under."""
        key = key_of(owner_of(who, role))
        if key not in self._own and role in ("damage", "second roll") and who in self._attacks:
            return self._names.get(key_of(who), ""), self._surplus(who)
        return self._names.get(key, ""), self._own.get(key)

    def _surplus(self, who: str) -> deque[Face]:
        """An attacker's numbers, beyond one for each attack that is still to come."""
        surplus = self._after_attacks[who]
        if typed := self._own.get(key_of(who)):
            to_come = max(0, self._attacks[who] - sum(throw.owner == who for throw in self.thrown))
            surplus += reversed([typed.pop() for _ in range(len(typed) - to_come)])
        return surplus

    def _fresh(self, request: Request, role: str, label: str) -> ThrownDie:
        die, owner = request.die, request.label
        face = request.read(self._in_order.popleft()) if self._in_order else None
        if face is not None:
            return ThrownDie(owner, die.name, face, True, role)
        self._rest.label = owner
        [face] = self._rest.throw(die, 1, label)
        throw = ThrownDie(owner, die.name, face, self._rest.was_entered(len(self._rest.faces) - 1), role)
        if not throw.entered:
            self.rolled.append((throw, die))
        return throw

    def _total(self, die: Die, count: int, typed: "deque[Face] | deque[ThrownDie]", name: str) -> int | None:
        """One number for several dice is their total, if it is the last typed or can be no face.

        Where the faces matter it is refused, since they would have to be made up.
        """
        if count < 2:
            return None
        first = typed[0]
        was_total = isinstance(first, ThrownDie) and first.summed > 0
        if isinstance(first, ThrownDie):
            # What was typed for another's dice does not become the total of these.
            if not was_total and first.typed_for not in ("", self.who):
                return None
            first = first.face
        number, is_even = as_number(first), isinstance(die.faces, range)
        ends = (die.faces[0], die.faces[-1]) if is_even else die.faces
        if number is None:
            return None
        low, high = count * min(ends), count * max(ends)
        if not low <= number <= high:
            if die.is_summed and number > high and len(typed) == 1 and not isinstance(typed[0], ThrownDie):
                raise FaceError(
                    f"{count}{die.name} cannot come to {number}. Its totals are {low} to {high}.",
                    parameter=f"die:{name}",
                )
            return None
        if number in die.faces and len(typed) > 1 and not was_total:
            return None
        if not (die.is_summed and is_even):
            dice = f"{count} cards" if die.name == "deck" else f"{count}{die.name}"
            raise FaceError(
                f"A total of {number} will not do for {dice}, since each face matters here. "
                f"Give all {count} faces, with _ for any that is left to chance.",
                parameter=f"die:{name}",
            )
        return number


def whole(shares: Sequence[ThrownDie]) -> ThrownDie:
    """A typed total, once it is no longer shared among dice."""
    return ThrownDie(shares[0].owner, "", sum(throw.face for throw in shares), True, shares[0].role, 1)


def _is_blank(face: Face) -> bool:
    return face is None or str(face).strip() in BLANKS


def _numbers(typed: Iterable[Face], parameter: str) -> list[int]:
    numbers = []
    for face in typed:
        if (number := as_number(face)) is not None:
            numbers.append(number)
        elif not _is_blank(face):
            raise FaceError(f"{quote(face)} is not a face of any die.", parameter=parameter)
    return numbers
