"""From a summary and the options to a rule, with the statistics' refusals put into the user's names."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wilks.errors import WilksError, listed, quoted
from wilks.schemas.document import Decisions
from wilks.schemas.options import FitOptions, MethodName
from wilks.schemas.parts import Step
from wilks.services.design import Design
from wilks.services.figures import partial_tests
from wilks.services.summary import Summary
from wilks.stats import rank
from wilks.stats.arrays import Indices
from wilks.stats.canonical import Canonical
from wilks.stats.moments import Moments
from wilks.stats.rules import Method, Rule, SingularGroupError, fit_rule
from wilks.stats.scatter import Scatter
from wilks.stats.selection import Search
from wilks.stats.training import Choice, Recipe, choose_variables


@dataclass(frozen=True)
class Candidates:
    """All the variables that a model might use: each text column's levels but the first."""

    summary: Summary
    options: FitOptions

    @cached_property
    def design(self) -> Design:
        return Design.of(self.summary.columns, first_levels=False)

    @cached_property
    def moments(self) -> Moments:
        return self.summary.moments.take(self.summary.design.places(self.design))

    @cached_property
    def scatter(self) -> Scatter:
        return Scatter.of(self.moments)

    def recipe(self, method: MethodName) -> Recipe:
        options, columns = self.options, self.design.by_column
        search = None
        if options.selection != "none":
            known = {column.name for column in self.summary.columns}
            if strangers := [name for name in options.force if name not in known]:
                detail = f"force names {listed(strangers)}, which the fit does not use. Name only predictors."
                raise WilksError("invalid_option", detail, column=strangers[0], option="force")
            forced = tuple(c for c, name in enumerate(columns) if name in options.force)
            search = Search(
                options.selection, *options.thresholds, options.by_f, forced, options.max_predictors
            )
        places = [np.array(variables) for variables in columns.values()]
        return Recipe(places, method, search, options.pooling, options.shrinkage)

    def choose(self, method: MethodName) -> Choice:
        scatter = self.scatter
        if not rank.varying(scatter).any():
            raise WilksError(
                "no_predictors",
                "No predictor varies among the rows used. Send a table with at least one measurement or "
                "category beside the target.",
            )
        try:
            return choose_variables(scatter, self.recipe(method))
        except rank.TooManyVariablesError as error:
            raise WilksError(
                "too_many_variables",
                f"{error.m} variables are more than {scatter.n} rows in {scatter.q} groups allow "
                f"({scatter.n - scatter.q}). Send more rows, name fewer predictors, or use "
                "selection=stepwise or method=regularized.",
                option="selection",
            ) from None
        except rank.PerfectSeparatorError as error:
            raise self._separator(error) from None

    def rule(self, kept: Indices, method: Method) -> Rule:
        try:
            return fit_rule(self.moments.take(kept), method)
        except SingularGroupError as error:
            raise self.singular(error, kept, method) from None

    def singular(self, error: SingularGroupError, kept: Indices, method: Method) -> WilksError:
        variable = int(kept[error.variable])
        size = int(self.moments.counts[error.group])
        cause = f"{quoted(self.design.names[variable])} is constant there, or follows from other variables"
        if size <= (1 if method.name == "naive_bayes" else len(kept)):
            cause += f" ({size} row{'s' * (size > 1)} for {len(kept)} variables)"
        remedy = "raise pooling or shrinkage" if method.name == "regularized" else "use method=regularized"
        return WilksError(
            "singular_group",
            f"The covariance of group {quoted(self.summary.groups[error.group])} has no inverse: {cause}. "
            f"Name the column in exclude, {remedy}, or use method=linear.",
            column=self.design.variables[variable][0],
            option="method",
        )

    def decisions(self, choice: Choice, method: Method) -> Decisions:
        columns = list(self.design.by_column)
        regularized = method.name == "regularized"
        tests = partial_tests([step.test for step in choice.steps])
        return Decisions(
            kept=choice.kept.tolist(),
            collinear=choice.collinear.tolist(),
            wide=choice.wide,
            steps=[
                Step(
                    action=step.action,
                    column=columns[step.column],
                    forced=columns[step.column] in self.options.force,
                    partial_lambda=np.exp(step.test.log_lambda),
                    wilks_lambda=np.exp(step.log_lambda),
                    **test,
                )
                for step, test in zip(choice.steps, tests, strict=True)
            ],
            pooling=method.pooling if regularized else None,
            shrinkage=method.shrinkage if regularized else None,
        )

    def named(self, variables: Iterable[int]) -> str:
        return listed((self.design.names[j] for j in variables), 10)

    def _separator(self, error: rank.PerfectSeparatorError) -> WilksError:
        subject = self.named([error.variable])
        alone = not len(rank.varying_within(self.scatter, np.array([error.variable]), strict=False))
        if not alone:
            others = rank.dependencies(self.scatter.ssw, error.given, np.array([error.variable]))[0]
            subject = f"A combination of {subject} with {self.named(others)}"
        column = self.design.variables[error.variable][0]
        return WilksError(
            "perfect_separator",
            f"{subject} is constant within every group, yet differs between them. It is probably the target "
            f"under another name, or derived from it. Name {quoted(column)} in exclude.",
            column=column,
            option="exclude",
        )


@dataclass(frozen=True)
class Analysis:
    """The variables that a model kept, and what follows from them."""

    candidates: Candidates
    decisions: Decisions

    @cached_property
    def kept(self) -> Indices:
        return np.array(self.decisions.kept, int)

    @cached_property
    def design(self) -> Design:
        return self.candidates.design.take(self.kept)

    @cached_property
    def moments(self) -> Moments:
        return self.candidates.moments.take(self.kept)

    @cached_property
    def scatter(self) -> Scatter:
        return (
            self.candidates.scatter if self.moments is self.candidates.moments else Scatter.of(self.moments)
        )

    @property
    def method(self) -> Method:
        return Method(
            self.candidates.options.method, self.decisions.pooling or 0.0, self.decisions.shrinkage or 0.0
        )

    @cached_property
    def rule(self) -> Rule:
        return self.candidates.rule(self.kept, self.method)

    @cached_property
    def canonical(self) -> Canonical | None:
        """None where `why_no_axes` gives a reason."""
        return None if self.why_no_axes else Canonical.of(self.scatter)

    @property
    def why_no_axes(self) -> str | None:
        if not len(self.kept):
            return "no variable was selected"
        return (
            "there are more variables than the rows allow, so SSW has no inverse"
            if self.decisions.wide
            else None
        )
