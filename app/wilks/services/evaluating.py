"""A model's accuracy on labelled rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from wilks.errors import WilksError, listed, quoted
from wilks.schemas.accuracy import Evaluation, Misclassified
from wilks.schemas.base import Notice
from wilks.schemas.classification import RowNotice
from wilks.schemas.options import EvaluateOptions
from wilks.services.figures import score
from wilks.services.fitted import Fitted
from wilks.services.new_rows import known_labels
from wilks.services.notes import Notes
from wilks.services.scoring import Scorer, Verdicts
from wilks.services.stakes import positive_group
from wilks.stats.accuracy import Outcomes
from wilks.stats.arrays import Floats, Indices, Mask
from wilks.stats.decision import Posterior
from wilks.tables.labels import Known, read_labels
from wilks.tables.numbers import read_numbers
from wilks.tables.table import Expected, Factor

_LISTED = 1000


def expected_with_labels(model: Fitted, options: EvaluateOptions) -> Expected:
    target = options.target or model.document.source.target
    names, labels = [*model.predictors, target], {**model.expected.labels, target: model.document.groups}
    return Expected(names, [names, model.document.source.header], labels)


@dataclass(frozen=True)
class _Part:
    """`true` is −1 for a row that cannot be scored."""

    verdicts: Verdicts
    labelled: Mask
    true: Indices
    weights: Floats | None
    problems: Notes


class Evaluator:
    def __init__(self, scorer: Scorer, options: EvaluateOptions) -> None:
        self._scorer, document = scorer, scorer.model.document
        self._groups, self._known = document.groups, Known(document.groups)
        self._positive = positive_group(document.groups, options.positive or document.options.positive)
        self._target = scorer.names.named(options.target or document.source.target, "target")
        self._column = scorer.table.columns.index(self._target)
        frequency = document.source.frequency
        self._frequency = scorer.names.get(frequency) if frequency else None

    def evaluate(self) -> Evaluation:
        return self._scorer.run(self._part, self._collect, self._column)

    def _part(self, verdicts: Verdicts) -> _Part:
        style, problems = self._scorer.rows.style, verdicts.problems
        rows = slice(verdicts.start, verdicts.start + len(verdicts.x))
        whole = verdicts.block.factor(self._column)
        written = Factor(whole.levels, whole.codes[rows])
        true = known_labels(written, self._target, self._groups, self._known, style, problems).codes
        weights = None
        if self._frequency is not None:
            weights = read_numbers(verdicts.block, [self._frequency], style).values[rows, 0]
            odd = ~((weights >= 0) & (weights <= 1e9) & (np.floor(weights) == weights))
            problems.add(odd, "invalid_value", "The frequency is not a whole number from 0 up.")
            true = np.where(odd, -1, true)
        labelled = read_labels(written, style).codes >= 0
        if problems.index is not None:
            problems = replace(problems, index=np.where(labelled, problems.index, -1))
        true = true if verdicts.usable is None else np.where(verdicts.usable, true, -1)
        return _Part(verdicts, labelled, true, weights, problems)

    def _collect(self, parts: Iterator[_Part]) -> Evaluation:
        outcomes = Outcomes(len(self._groups))
        wrong: list[Misclassified] = []
        problems: list[RowNotice] = []
        read = unlabelled = undecided = unusable = errors = 0
        for part in parts:
            verdicts, scored = part.verdicts, part.true >= 0
            posterior = Posterior(verdicts.posterior.scores[scored], verdicts.posterior.probabilities[scored])
            weights = None if part.weights is None else part.weights[scored]
            outcomes.add(part.true[scored], verdicts.assigned[scored], posterior, weights)
            counted = scored if part.weights is None else scored & (part.weights > 0)
            missed = np.flatnonzero(counted & (verdicts.assigned >= 0) & (verdicts.assigned != part.true))
            wrong += self._misclassified(part, missed[: _LISTED - len(wrong)].tolist(), read)
            entries = part.problems.entries(_LISTED - len(problems))
            problems += [RowNotice(row=read + row, code=code, message=text) for row, code, text in entries]
            read, errors = read + len(scored), errors + len(missed)
            unlabelled += int((~part.labelled).sum())
            unusable += int((part.labelled & ~scored).sum())
            undecided += int((scored & (verdicts.assigned < 0)).sum())
        if not outcomes.confusion.any():
            raise self._nothing(read, undecided, problems)
        figures = score(outcomes, self._groups, self._scorer.stakes, self._positive)
        warnings = []
        if unusable or undecided:
            message = (
                f"The figures leave out {unusable:,} rows with a problem and {undecided:,} undecided ones."
            )
            if undecided and figures.auc is not None:
                message += " Those of the ranking (auc, gini, ks, cutoffs, roc) count the undecided rows too."
            warnings.append(Notice(code="rows_left_out", message=message))
        shares = zip(self._groups, figures.group_accuracy, strict=True)
        if absent := [label for label, share in shares if share is None]:
            message = f"No row of {listed(absent)} was scored, so the figures that need one are null."
            warnings.append(Notice(code="absent_groups", message=message))
        if errors > _LISTED:
            message = (
                f"{errors:,} rows are misclassified; the first {_LISTED:,} are listed. classify gives all."
            )
            warnings.append(Notice(code="list_cut", message=message))
        return Evaluation(
            **dict(figures),
            model_id=self._scorer.model.id,
            groups=self._groups,
            rows_read=read,
            rows_unlabelled=unlabelled,
            rows_undecided=undecided,
            rows_unusable=unusable,
            misclassified=wrong,
            problems=problems,
            warnings=warnings,
        )

    def _nothing(self, read: int, undecided: int, problems: list[RowNotice]) -> WilksError:
        if undecided:
            detail = f"All {undecided:,} rows that can be scored are undecided. Lower min_probability."
            return WilksError("nothing_to_evaluate", detail, option="min_probability")
        first = f" Row {problems[0].row}: {problems[0].message}" if problems else ""
        detail = (
            f"None of the {read} rows can be scored. Send rows with all the predictors and, in "
            f"{quoted(self._target)}, one of {listed(self._groups)}.{first}"
        )
        return WilksError("nothing_to_evaluate", detail)

    def _misclassified(self, part: _Part, rows: list[int], first: int) -> list[Misclassified]:
        verdicts = part.verdicts
        ids = self._scorer.ids(verdicts) if rows else None
        return [
            Misclassified(
                row=first + row,
                id=ids[row] if ids else None,
                label=self._groups[part.true[row]],
                assigned=self._groups[verdicts.assigned[row]],
                probability=verdicts.posterior.probabilities[row, verdicts.assigned[row]],
            )
            for row in rows
        ]
