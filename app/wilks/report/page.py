"""The report as one HTML file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from wilks.report.findings import Details, Outline
from wilks.report.notation import counted
from wilks.report.plots import Plot
from wilks.report.policy import POLICY
from wilks.report.sections import canonical, rule, sample, scatter, significance
from wilks.report.table import Table
from wilks.report.text import shortened, visible
from wilks.report.verdict import RULES, cautions, verdict

_SECTIONS = {
    "Sample": sample.sample,
    "Tests": significance.tests,
    "Selection": significance.selection,
    "Canonical axes": canonical.canonical,
    "Rule": rule.rule,
    "Accuracy": rule.accuracy,
    "Scatter": scatter.scatter,
}


@dataclass(frozen=True)
class _Figure:
    name: str
    title: str
    caption: str
    svg: Markup


def page(outline: Outline, details: Details, plots: Mapping[str, Plot]) -> str:
    def placed(items: Iterable[Table | str]) -> list[Table | _Figure]:
        return [
            item if isinstance(item, Table) else _figure(item, plots[item])
            for item in items
            if isinstance(item, Table) or item in plots
        ]

    model = outline.model
    return _template().render(
        policy=POLICY,
        model=model,
        facts=[
            counted(model.sample.rows_used, "row"),
            counted(len(model.sample.groups), "group"),
            counted(len(model.sample.variables), "variable"),
            f"{RULES[model.rule.method]} rule",
        ],
        verdict=verdict(outline),
        cautions=cautions(model, details),
        opening=placed(["scores"]),
        sections={
            title: items
            for title, section in _SECTIONS.items()
            if (items := placed(section(outline, details)))
        },
    )


def _figure(name: str, plot: Plot) -> _Figure:
    return _Figure(name, plot.title, plot.caption, Markup(plot.image("svg").decode()))


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("wilks.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    environment.filters["shortened"] = shortened
    return environment.get_template("report.html")
