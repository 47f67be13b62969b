"""Turns what a rule reads and does at the table into calls on its `Stage`."""

import ast

from hearthrule.dice.syntax import Name
from hearthrule.words.hand_formulas import HandFormulas
from hearthrule.words.sorts import FLAG, FOES, NUMBER, PARTY
from hearthrule.words.syntax import Alteration, Choose, Deed, Function, Member, Term


class TableFormulas(HandFormulas):
    def on_stage(self, method: str, *arguments: ast.expr | str | int | None) -> ast.Call:
        make = self.make
        given = (one if isinstance(one, ast.expr) else make.constant(one) for one in arguments)
        return make.call(make.member("stage", method), *given)

    def value(self, term: Term, label: str = "") -> ast.expr:
        match term:
            case Name(key) if self.sort(term) in (PARTY, FOES) and key not in self.checked.names:
                return self.on_stage(key)
            case Member(owner) if self.sort(owner).is_creature or self.sort(owner) == PARTY:
                return self._read(term, self._holder(term))
            case Function("size", [group]) if self.sort(group) in (PARTY, FOES):
                return self.call(len, self.value(group))
            case Choose([group]):
                return self.call("choose", self.value(group), label)
            case Function("has", [who, condition]):
                return self.on_stage("has", self.value(who), self.as_text(condition))
            case Function("modifier", [score]):
                return self.on_stage("modifier", self.whole(score))
            case Function("table", [name]):
                return self.on_stage("table", self.as_text(name))
        return super().value(term, label)

    def _holder(self, term: Member) -> ast.expr:
        return self.make.constant("") if self.sort(term.owner) == PARTY else self.value(term.owner)

    def _read(self, term: Member, holder: ast.expr) -> ast.expr:
        if counter := self.checked.use.counters.get(id(term)):
            return self.on_stage("count", holder, counter.name, counter.start)
        if self.sort(term.owner) == PARTY:
            return self.on_stage("scene", term.name.key)
        return self.on_stage("read", holder, term.name.key)

    def change(self, change: Alteration) -> list[ast.stmt]:
        make, (_, target, sign, value) = self.make, change
        sort, whose = self.sort(target), make.assign(".whose", self._holder(target))
        new: ast.expr
        if sort.is_text:
            new = self.as_text(value)
        else:
            new = self.call(bool, self.test(value)) if sort == FLAG else self.kept(value, NUMBER)
        if sign:
            new = ast.BinOp(
                self._read(target, make.name(".whose")), ast.Add() if sign > 0 else ast.Sub(), new, **make.at
            )
        method = "set_count" if id(target) in self.checked.use.counters else "set"
        return [whose, make.do(self.on_stage(method, make.name(".whose"), target.name.key, new))]

    def deed(self, deed: Deed) -> ast.stmt:
        make, given = self.make, list[ast.expr | None]()
        if deed.who is not None:
            given.append(self.value(deed.who))
        if deed.text is not None:
            given.append(self.as_text(deed.text))
        if deed.amount is not None:
            given.append(self.kept(deed.amount, NUMBER, "damage" if deed.verb == "hurt" else "healing"))
        if deed.time:
            amount, rounds = deed.time
            given.append(ast.BinOp(self.kept(amount, NUMBER), ast.Mult(), make.constant(rounds), **make.at))
        if deed.verb == "give":
            names: list[ast.expr | None] = [make.constant(name.key) for name, _ in deed.effects]
            if not deed.time:
                given.append(None)
            given.append(ast.Dict(names, [self.kept(value, NUMBER) for _, value in deed.effects], **make.at))
        return make.do(self.on_stage("wait" if deed.verb == "pass" else deed.verb, *given))
