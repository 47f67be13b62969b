"""Turns a study into reports."""

from hearthrule.studies import Study
from hearthrule.studies.verdicts import Verdict
from hearthrule.studies.workings import Finding
from hearthrule.views.grid import Grid, Report
from hearthrule.views.reports import comparison_report


def study_reports(study: Study) -> list[Report]:
    """The verdict comes first."""
    return [_verdict_report(study.verdict), *map(_finding_report, study)]


def _verdict_report(verdict: Verdict) -> Report:
    answer = f"{verdict.reason} {verdict.caveat}"
    shown = _finding_report(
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


def _finding_report(finding: Finding) -> Report:
    shown = comparison_report(finding.evidence)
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
