"""The findings in plain words."""

from collections.abc import Sequence

from markupsafe import Markup

from wilks.report import notation
from wilks.report.findings import Details, Outline
from wilks.report.notation import counted, fixed, p_clause, percent
from wilks.report.text import shortened
from wilks.schemas.model import Model
from wilks.schemas.options import MethodName

RULES: dict[MethodName, str] = {
    "linear": "linear",
    "quadratic": "quadratic",
    "regularized": "regularized",
    "naive_bayes": "naive Bayes",
}
REASONS = {
    "identifier": "an identifier",
    "excluded": "excluded on request",
    "empty": "empty",
    "unnamed": "without a name",
    "constant": "constant",
    "collinear": "a linear function of other variables",
    "not_selected": "not selected",
}

_MOST_NAMES = 5
_BOX_LEVEL = 0.001  # The customary level: Box's test rejects at the slightest departure from normality.
# Their messages speak of the JSON reply, and the verdict says the same in its own words.
_SAID_ALREADY = {
    "nothing_selected",
    "wide_sample",
    "rows_not_kept",
    "no_leave_one_out",
    "no_better_than_baseline",
    "incomplete_rows",
}

Answer = tuple[str, list[str]]
"""The answer in short, and the sentences that support it. Those with users' names in them are Markup."""


def verdict(outline: Outline) -> dict[str, Answer]:
    """By question."""
    return {
        "Do the groups differ?": _difference(outline.model),
        "Which variables matter?": _variables(outline.model),
        "How accurate is the rule?": _accuracy(outline),
        "What was left out?": _left_out(outline.model),
    }


def cautions(model: Model, details: Details) -> list[str]:
    found = [notice.message for notice in model.warnings if notice.code not in _SAID_ALREADY]
    if least := model.options.min_probability:
        found.append(
            f"A new row is left undecided if its class has a probability under {least:g}. The accuracy and "
            "the plots here give every row a class."
        )
    box = details.diagnostics and details.diagnostics.box_m
    if box and box.p_value < _BOX_LEVEL and model.rule.method == "linear":
        found.append(
            f"The groups' covariances differ (Box's M, {p_clause(box.p_value)}), while the tests and the "
            "linear rule take them to be equal."
            + ("" if model.validation.comparison else " Fit with compare=true to try the other rules.")
        )
    return found


def _names(names: Sequence[str]) -> Markup:
    shown = [Markup("<bdi>{}</bdi>").format(shortened(name, 60)) for name in names[:_MOST_NAMES]]
    if len(names) > len(shown):
        shown.append(Markup("{:,} more").format(len(names) - len(shown)))
    *others, last = shown
    return Markup("{} and {}").format(Markup(", ").join(others), last) if others else last


def _difference(model: Model) -> Answer:
    if not model.variable_tests:
        return "Not shown.", ["No column passed the selection, so there is nothing to test."]
    if (test := model.global_test) is None:
        return "Not tested.", [
            "There are more variables than the rows allow, so there is no test of all of them together, and "
            "there are no canonical axes."
        ]
    figures = (
        f"Wilks' Λ = {notation.wilks_lambda(test.wilks_lambda, test.log_wilks_lambda)}, "
        f"F({notation.degrees(test.df1)},\u00a0{notation.degrees(test.df2)})"
        f"\u00a0=\u00a0{fixed(test.f, 2)}, "
        f"{p_clause(test.p_value)}."
    )
    centres, level = f"The centres of the {len(model.sample.groups):,} groups", f"{model.options.alpha:g}"
    if test.reject:
        return "Yes.", [f"{centres} differ at the {level} level: {figures}"]
    return "Not shown.", [
        f"{centres} are no further apart than chance allows at the {level} level: {figures}"
    ]


def _variables(model: Model) -> Answer:
    tests = sorted(model.variable_tests, key=lambda test: -test.f)
    if not tests:
        return "None.", ["No column passed the selection, so the model answers with the priors."]
    passed, failed = ([test.variable for test in tests if test.reject == side] for side in (True, False))
    said: list[str] = []
    if model.options.selection != "none":
        kept = Markup("The {} selection kept {}.")
        said.append(kept.format(model.options.selection, _names(model.sample.predictors)))
    if not passed:
        return "None on its own.", [*said, "Taken one at a time, no variable differs between the groups."]
    if len(tests) == 1:
        return Markup("{}.").format(_names(passed)), [*said, "It is the model's only variable."]
    count = f"{len(passed):,} of the" if failed else "all"
    if len(passed) == 1:
        said.append("Taken one at a time, no other variable differs between the groups.")
    else:
        sentence = Markup(
            "Taken one at a time, {} {:,} variables differ between the groups. By falling F: {}."
        )
        said.append(sentence.format(count, len(tests), _names(passed)))
        if failed:
            said.append(Markup("No difference is shown for {}.").format(_names(failed)))
    return Markup("{} most of all.").format(_names(passed[:1])), said


def _accuracy(outline: Outline) -> Answer:
    model = outline.model
    if (score := model.validation.held_out) is None:
        return "Not known.", [
            "This model was merged or given more rows, and the earlier rows are not kept. Evaluate it on "
            "labelled rows to find out."
        ]
    gain = "better" if score.accuracy > score.baseline_accuracy else "no better"
    said: list[str] = [
        f"That is the {RULES[model.rule.method]} rule on rows that it has not seen ({outline.held_out_by}, "
        f"{counted(score.rows, 'row')}). It is {gain} than always answering the largest group, which gives "
        f"{percent(score.baseline_accuracy)}."
    ]
    share, weakest = min(
        ((share, k) for k, share in enumerate(score.group_accuracy) if share is not None), default=(1, 0)
    )
    if share < score.accuracy - 0.1:
        sentence = Markup("It does worst on the group {}, where it finds {} of the rows.")
        said.append(sentence.format(_names([outline.labels[weakest]]), percent(share)))
    if score.mean_cost is not None:
        said.append(
            "The rule aims at the least cost, not the fewest errors: it costs "
            f"{fixed(score.mean_cost)} a row."
        )
    if score.auc is not None:
        said.append(f"The area under the ROC curve is {fixed(score.auc, 3)}.")
    return f"{percent(score.accuracy)} right.", said


def _left_out(model: Model) -> Answer:
    sample = model.sample
    said: list[str] = []
    for reason, words in REASONS.items():
        if columns := [entry.column for entry in sample.ignored if entry.reason == reason]:
            said.append(Markup("{}: {}.").format(words.capitalize(), _names(columns)))
    if sample.rows_unlabelled:
        said.append(f"Without a label: {counted(sample.rows_unlabelled, 'row')}.")
    said += [notice.message for notice in model.warnings if notice.code == "incomplete_rows"]
    counts = {"column": len(sample.ignored), "row": sample.rows_unlabelled + sample.rows_incomplete}
    if amounts := [counted(count, noun) for noun, count in counts.items() if count]:
        return " and ".join(amounts) + ".", said
    return "Nothing.", ["Every row and every column was used."]
