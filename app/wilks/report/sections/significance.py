"""The tests of the groups' differences, and the selection."""

from collections.abc import Iterator

from wilks.report.findings import Details, Outline, greatest
from wilks.report.notation import degrees, fixed, number, p_value, wilks_lambda
from wilks.report.table import MOST_ROWS, Table, first_of
from wilks.report.text import distinct
from wilks.schemas.model import FTest, GlobalTest, VariableTest
from wilks.schemas.parts import DiagnosticsPart, MultivariateTest, Step

F_HEADER = ["F", "df₁", "df₂", "p"]


def f_cells(test: FTest | MultivariateTest | Step) -> list[str]:
    return [fixed(test.f, 2), degrees(test.df1), degrees(test.df2), p_value(test.p_value)]


def tests(outline: Outline, details: Details) -> Iterator[Table | str]:
    model = outline.model
    if model.global_test:
        yield _together(model.global_test, details.diagnostics, model.options.alpha)
    if kept := [model.variable_tests[j] for j in outline.strongest(MOST_ROWS)]:
        yield _one_by_one("Each variable on its own", kept, outline.variable_cut(MOST_ROWS))
    yield "variables"
    if others := [test for entry in model.sample.ignored for test in entry.tests]:
        shown = [others[j] for j in greatest([test.f for test in others], MOST_ROWS)]
        cut = f" Shown: the {MOST_ROWS} of {len(others):,} with the largest F."
        yield _one_by_one("Variables left out, each on its own", shown, cut if shown != others else "")
    if details.diagnostics:
        yield from _diagnostics(details.diagnostics)


def _together(test: GlobalTest, diagnostics: DiagnosticsPart | None, alpha: float) -> Table:
    rows = [["Wilks' Λ", wilks_lambda(test.wilks_lambda, test.log_wilks_lambda), *f_cells(test)]]
    note = (
        f"The hypothesis is that all group centres are equal. Rao's F for Λ has a = {degrees(test.a)}, "
        f"b = {fixed(test.b)} and c = {degrees(test.c)}; its critical value at {alpha:g} is "
        f"{fixed(test.f_critical, 2)}."
    )
    if diagnostics:
        others = {
            "Pillai's trace": diagnostics.pillai,
            "Hotelling-Lawley trace": diagnostics.hotelling_lawley,
            "Roy's largest root": diagnostics.roy,
        }
        rows += [[name, fixed(other.statistic), *f_cells(other)] for name, other in others.items() if other]
        note += " Roy's F is an upper bound."
    else:
        note += " The model is too large for the other tests to be given here: they are at /diagnostics."
    return Table("All variables together", ["Statistic", "Value", *F_HEADER], rows, note)


def _one_by_one(title: str, tests: list[VariableTest], cut: str) -> Table:
    first = tests[0]
    return Table(
        title,
        ["Variable", "SSB/SSW", "Wilks' Λ", "F", "p", "Differs"],
        [
            [
                test.variable,
                fixed(test.scatter_ratio),
                wilks_lambda(test.wilks_lambda),
                fixed(test.f, 2),
                p_value(test.p_value),
                "yes" if test.reject else "no",
            ]
            for test in tests
        ],
        f"F has {degrees(first.df1)} and {degrees(first.df2)} degrees of freedom, and the critical value "
        f"{fixed(first.f_critical, 2)}. No allowance is made for the number of tests.{cut}",
    )


def _diagnostics(diagnostics: DiagnosticsPart) -> Iterator[Table]:
    if pairs := diagnostics.pairwise_tests:
        closest = greatest([-pair.squared_distance for pair in pairs], MOST_ROWS // 2)
        names = dict(zip(diagnostics.groups, distinct(diagnostics.groups, 36), strict=True))
        cut = f" Shown: the {len(closest)} closest of {len(pairs):,} pairs."
        yield Table(
            "Pairs of groups",
            ["Groups", "D²", *F_HEADER],
            [
                [
                    " – ".join(names[label] for label in pair.groups),
                    fixed(pair.squared_distance),
                    *f_cells(pair),
                ]
                for pair in (pairs[place] for place in closest)
            ],
            "D² is the squared Mahalanobis distance between the centres." + cut * (len(closest) < len(pairs)),
        )
    if box := diagnostics.box_m:
        yield Table(
            "Equality of the groups' covariances",
            ["Statistic", "Value", "χ²", "df", "p"],
            [["Box's M", number(box.m), fixed(box.chi_square, 2), degrees(box.df), p_value(box.p_value)]],
            "The test is sensitive to departures from normality too.",
        )


def selection(outline: Outline, details: Details) -> Iterator[Table | str]:
    if not outline.steps:
        return
    options = outline.model.options
    enter, stay = options.thresholds
    yield Table(
        f"Steps of the {options.selection} selection",
        ["Step", "Partial Λ", *F_HEADER, "Wilks' Λ"],
        [
            [
                f"{place}. {'force' if step.forced else step.action} {step.column}",
                wilks_lambda(step.partial_lambda),
                *f_cells(step),
                wilks_lambda(step.wilks_lambda),
            ]
            for place, step in enumerate(outline.steps[:MOST_ROWS], 1)
        ],
        f"The thresholds of {'F' if options.by_f else 'p'} are {enter:g} to enter and {stay:g} to stay. "
        f"Wilks' Λ is that of the model after the step.{first_of(len(outline.steps), MOST_ROWS, 'steps')}",
    )
    yield "selection"
