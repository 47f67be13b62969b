"""Turns a study into exhibits."""

from hearthrule.studies import Study
from hearthrule.studies.bench import Finding
from hearthrule.studies.verdicts import Verdict
from hearthrule.views.exhibits import comparison_exhibit
from hearthrule.views.grid import Exhibit, Grid


def study_exhibits(study: Study) -> list[Exhibit]:
    """The verdict comes first."""
    return [_verdict_exhibit(study.verdict), *map(_finding_exhibit, study)]


def _verdict_exhibit(verdict: Verdict) -> Exhibit:
    answer = f"{verdict.reason} {verdict.caveat}"
    shown = _finding_exhibit(
        Finding("What is the verdict?", f"{verdict.advice} {answer}", verdict.evidence, verdict.assumed)
    )
    rows = [[*row, advice] for row, advice in zip(shown.grid.rows, verdict.advices, strict=True)]
    more = {
        "advice": verdict.advice,
        "hinge": verdict.hinge,
        "house_file": verdict.mend and verdict.mend.house_file,
    }
    return shown._replace(
        title=f"Verdict: {verdict.advice}",
        answer=answer,
        grid=Grid([*shown.grid.head, "Verdict"], rows),
        data=lambda: shown.data() | more,
    )


def _finding_exhibit(finding: Finding) -> Exhibit:
    shown = comparison_exhibit(finding.evidence)
    return shown._replace(
        title=finding.question,
        answer=finding.answer,
        caption=f"{finding.evidence.label}. {finding.assumed} {shown.caption}",
        grid=Grid(shown.grid.head[:-1], [row[:-1] for row in shown.grid.rows]),
        data=lambda: {
            "question": finding.question,
            "answer": finding.answer,
            "assumed": finding.assumed,
            "rows": shown.data(),
        },
    )
