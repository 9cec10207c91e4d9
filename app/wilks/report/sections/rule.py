"""The classification rule and its accuracy."""

from collections.abc import Iterator

from wilks.report.findings import Details, Outline
from wilks.report.notation import ABSENT, alike, fixed, percent
from wilks.report.table import MOST_ROWS, Table, first_of
from wilks.report.verdict import RULES
from wilks.schemas.accuracy import Score


def rule(outline: Outline, details: Details) -> Iterator[Table | str]:
    model, functions, shown = outline.model, details.functions, outline.shown_groups
    if (model.rule.pooling, model.rule.shrinkage) != (None, None):
        yield Table(
            "Regularization",
            ["Parameter", "Value"],
            [["Pooling", fixed(model.rule.pooling)], ["Shrinkage", fixed(model.rule.shrinkage)]],
            "What was not given was tuned by cross-validation." if model.rule.tuned else "",
        )
    costs = model.options.costs or {}
    if rows := [[true, given, f"{cost:g}"] for true in costs for given, cost in costs[true].items()]:
        note = f"Any other error costs 1.{first_of(len(rows), MOST_ROWS, 'costs')}"
        yield Table("Costs", ["True group", "Assigned group", "Cost"], rows[:MOST_ROWS], note, prose=True)
    if functions.coefficients is None or functions.constants is None:
        return
    if model.rule.method != "linear":
        use = f"These are the linear rule's functions. This model uses the {RULES[model.rule.method]} rule."
    elif costs:
        use = "The largest function marks the most probable group; the costs then decide."
    else:
        use = "A row goes to the group whose function is largest."
    variables = outline.strongest(MOST_ROWS)
    sizes = abs(details.group_means).max(axis=0)
    lines = [alike([functions.coefficients[k][j] for k in shown], sizes[j]) for j in variables]
    yield Table.matrix(
        "Classification functions",
        "Variable",
        [*(functions.variables[j] for j in variables), "(constant)"],
        outline.shown_labels,
        [*lines, alike([functions.constants[k] for k in shown], 1)],
        f"{use} The constants include the priors.{outline.variable_cut(MOST_ROWS)}{outline.group_cut}",
    )


def accuracy(outline: Outline, details: Details) -> Iterator[Table | str]:
    validation = outline.model.validation
    if (score := validation.held_out) is None:
        return
    estimates = {
        "Resubstitution": validation.resubstitution,
        "Leave-one-out": validation.leave_one_out,
        "Cross-validation": validation.cross_validation,
    }
    yield _scores(
        "Estimates of accuracy",
        "Estimate",
        {name: estimate for name, estimate in estimates.items() if estimate},
        "Resubstitution classifies the rows that made the rule, and so flatters it. The baseline always "
        "answers the largest group.",
    )
    if validation.comparison:
        rules = {RULES[entry.method]: entry.cross_validation for entry in validation.comparison}
        reasons = (f" No {RULES[e.method]} rule: {e.reason}" for e in validation.comparison if e.reason)
        yield _scores(
            "The rules compared", "Rule", rules, "Cross-validated on the same folds." + "".join(reasons)
        )
    shown, labels = outline.shown_groups, outline.shown_labels
    yield Table.matrix(
        f"Confusion matrix ({outline.held_out_by})",
        "True group",
        labels,
        [*labels, "(right)"],
        ([*(f"{score.confusion[k][c]:,}" for c in shown), percent(score.group_accuracy[k])] for k in shown),
        f"The columns are the assigned groups.{outline.group_cut}",
    )
    yield "confusion"
    if score.cutoffs:
        yield Table(
            "Cut-offs",
            ["Probability", "Sensitivity", "Specificity", "Precision", "Accuracy"],
            [
                [
                    fixed(c.probability, 2),
                    *map(percent, (c.sensitivity, c.specificity, c.precision, c.accuracy)),
                ]
                for c in score.cutoffs
            ],
            f"What happens when a row is called “{score.positive}” from this probability up.",
        )
    yield "roc"


def _scores(title: str, corner: str, scores: dict[str, Score | None], note: str) -> Table:
    figures = {name: _figures(score) if score else {} for name, score in scores.items()}
    header = list(dict.fromkeys(heading for own in figures.values() for heading in own))
    rows = [[name, *(own.get(heading, ABSENT) for heading in header)] for name, own in figures.items()]
    return Table(title, [corner, *header], rows, note)


def _figures(score: Score) -> dict[str, str]:
    figures = {
        "Accuracy": percent(score.accuracy),
        "Baseline": percent(score.baseline_accuracy),
        "Mean of groups": percent(score.mean_group_accuracy),
        "Kappa": fixed(score.kappa, 3),
    }
    if score.mean_cost is not None:
        figures["Mean cost"] = fixed(score.mean_cost)
    if score.auc is not None:
        figures |= {"AUC": fixed(score.auc, 3), "Gini": fixed(score.gini, 3), "KS": fixed(score.ks, 3)}
    return figures
