"""Models, evaluations and classes as people read them."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from wilks.cli.flags import reworded
from wilks.cli.layout import paragraph, table
from wilks.cli.terminal import say
from wilks.report import notation
from wilks.schemas.accuracy import Evaluation, Score
from wilks.schemas.base import Notice
from wilks.schemas.model import FTest, Model, ModelBrief
from wilks.schemas.parts import CanonicalPart, SelectionPart

T = TypeVar("T")

_GUARD = re.compile(r"^'(?=\s*[=+\-@＝＋－＠])")
"""The apostrophe that keeps a spreadsheet from running a cell."""
_MOST_CLASSES = 100
_MOST_EXAMPLES = 20
_MOST_COLUMNS = 12
_SCORE = ["Rows", "Accuracy", "Baseline", "Kappa"]


def model(model: Model, canonical: CanonicalPart, selection: SelectionPart) -> None:
    _sample(model)
    _tests(model)
    if steps := [
        (s.action, s.column, f"{s.f:.2f}", _p(s.p_value), _lambda(s.wilks_lambda)) for s in selection.steps
    ]:
        table("Selection", ["Step", "Column", "F", "p", "Lambda"], steps, (0, 1))
    axes = [
        (k, f"{a.eigenvalue:.4f}", _share(a.proportion), f"{a.correlation:.4f}", _p(a.p_value))
        for k, a in enumerate(canonical.axes, 1)
    ]
    if axes:
        table("Canonical axes", ["Axis", "Eigenvalue", "Share", "Correlation", "p"], axes)
    _validation(model)
    _warnings(model.warnings)


def _sample(model: Model) -> None:
    sample, rule = model.sample, model.rule
    paragraph(f"Model {model.id}")
    tuning = (
        f" (pooling {rule.pooling:g}, shrinkage {rule.shrinkage or 0:g})" if rule.pooling is not None else ""
    )
    paragraph(
        f"The {rule.method} rule{tuning if rule.method == 'regularized' else ''} for {sample.target}. Rows: "
        f"{sample.rows_read:,} read, {sample.rows_unlabelled:,} unlabelled, {sample.rows_incomplete:,} "
        f"incomplete; n = {sample.rows_used:,}."
    )
    say("\n")
    groups = [(group.label, f"{group.count:,}", f"{group.prior:.4f}") for group in sample.groups]
    table("Groups", [sample.target, "Rows", "Prior"], groups)
    if ignored := [(left.column, left.reason, reworded(left.detail)) for left in sample.ignored]:
        table("Left out", ["Column", "Reason", "Detail"], ignored, (0, 1, 2))


def _tests(model: Model) -> None:
    level, columns = f"at level {model.options.alpha:g}", ["Lambda", "F", "df", "p"]
    if test := model.global_test:
        verdict = "The groups differ" if test.reject else "The groups are not shown to differ"
        table(f"{verdict} {level}", ["Test", *columns], [("Wilks", _lambda(test.wilks_lambda), *_f(test))])
    rows = [
        (own.variable, _lambda(own.wilks_lambda), *_f(own), "yes" if own.reject else "no")
        for own in model.variable_tests
    ]
    if rows:
        table("Each variable alone", ["Variable", *columns, "Differs"], rows)


def _validation(model: Model) -> None:
    validation = model.validation
    scores = {
        "Resubstitution": validation.resubstitution,
        "Leave-one-out": validation.leave_one_out,
        "Cross-validation": validation.cross_validation,
    } | {f"Cross-validation, {c.method}": c.cross_validation for c in validation.comparison or ()}
    if rows := [(name, *_score(score)) for name, score in scores.items() if score]:
        table("Accuracy" + " on a sample of the rows" * validation.sampled, ["Estimate", *_SCORE], rows)
    if validation.held_out:
        _confusion("Held-out rows", validation.held_out, [group.label for group in model.sample.groups])


def evaluation(found: Evaluation) -> None:
    paragraph(
        f"Rows: {found.rows_read:,} read, {found.rows_unlabelled:,} unlabelled, {found.rows_undecided:,} "
        f"undecided, {found.rows_unusable:,} unusable."
    )
    say("\n")
    more = {"AUC": found.auc, "Gini": found.gini, "KS": found.ks, "Mean cost": found.mean_cost}
    figures = {name: f"{value:.4f}" for name, value in more.items() if value is not None}
    table("Accuracy", [*_SCORE, *figures], [(*_score(found), *figures.values())], ())
    _confusion("Rows", found, found.groups)
    if wrong := [
        (m.id or m.row + 1, m.label, m.assigned, f"{m.probability:.4f}") for m in found.misclassified
    ]:
        _examples("Misclassified", ["Row", "True", "Assigned", "Probability"], wrong, (0, 1, 2))
    if problems := [(problem.row + 1, reworded(problem.message)) for problem in found.problems]:
        _examples("Not classified", ["Row", "Problem"], problems, (0, 1))
    _warnings(found.warnings)


def _examples(title: str, header: list[str], rows: Sequence[Sequence[object]], words: Sequence[int]) -> None:
    cut = f" (the first {_MOST_EXAMPLES})" * (len(rows) > _MOST_EXAMPLES)
    table(title + cut, header, rows[:_MOST_EXAMPLES], words)


def _confusion(title: str, score: Score, groups: list[str]) -> None:
    shown = groups if len(groups) <= _MOST_COLUMNS else []
    rows = [
        (label, *(f"{count:,}" for count in counts[: len(shown)]), _share(right))
        for label, counts, right in zip(groups, score.confusion, score.group_accuracy, strict=True)
    ]
    table(f"{title} by true{' and assigned' * bool(shown)} group", ["True", *shown, "Right"], rows)


def models(briefs: Sequence[ModelBrief]) -> None:
    if not briefs:
        paragraph("There are no models.")
        return
    rows = [
        (
            *(b.id, f"{b.created_at.astimezone():%Y-%m-%d %H:%M}", b.target, b.method),
            *(f"{b.rows_used:,}", b.group_count, b.predictor_count, _share(b.accuracy)),
        )
        for b in briefs
    ]
    header = ["Id", "Created", "Target", "Rule", "Rows", "Groups", "Predictors", "Accuracy"]
    table("Models", header, rows, range(4))


def classes(chunks: Iterable[bytes]) -> None:
    """The first rows of a classification in CSV."""
    records = list(islice(csv.reader(_lines(chunks)), _MOST_CLASSES + 2))
    if len(records) < 2:
        paragraph("There are no rows to classify.")
        return
    header, *rows = ([_GUARD.sub("", cell) for cell in record] for record in records)
    label = int(header[1] == "label")
    figures = [j for j in range(label + 1, len(header) - 1) if header[j] != "runner_up"]
    hidden = set(figures if len(figures) > _MOST_COLUMNS else ())
    shown = [j for j in range(len(header)) if j not in hidden and (j == label or any(row[j] for row in rows))]
    cells = [
        [i, *(f"{float(row[j]):.4f}" if row[j] and j in figures else row[j] for j in shown)]
        for i, row in enumerate(rows[:_MOST_CLASSES], 1)
    ]
    words = [place for place, j in enumerate(shown, 1) if j not in figures]
    table("Classes", ["Row", *(header[j] for j in shown)], cells, words)
    if hidden or len(rows) > _MOST_CLASSES:
        paragraph("There are more rows or columns. For all of them, name a file with --output.")


def _lines(chunks: Iterable[bytes]) -> Iterator[str]:
    unended = ""
    for text in codecs.iterdecode(chunks, "utf-8-sig"):
        whole, end, unended = (unended + text).rpartition("\n")
        yield from io.StringIO(whole + end)


def _warnings(notices: Sequence[Notice]) -> None:
    for notice in notices:
        paragraph(f"Warning: {reworded(notice.message)}")
    say("\n" * bool(notices))


def _score(score: Score) -> tuple[str, ...]:
    kappa = "-" if score.kappa is None else f"{score.kappa:.3f}"
    return f"{score.rows:,}", _share(score.accuracy), _share(score.baseline_accuracy), kappa


def _f(test: FTest) -> tuple[str, str, str]:
    return f"{test.f:.2f}", ", ".join(map(notation.degrees, (test.df1, test.df2))), _p(test.p_value)


def _tight(write: Callable[[T], str]) -> Callable[[T], str]:
    """As in the report, but one word to a script that splits the line."""
    return lambda value: write(value).replace("\N{NO-BREAK SPACE}", "")


_p, _lambda, _share = _tight(notation.p_value), _tight(notation.wilks_lambda), _tight(notation.percent)
