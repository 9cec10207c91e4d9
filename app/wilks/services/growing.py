"""New models from old ones: with more rows, or merged. Each equals a fit on all the rows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from wilks.errors import WilksError, listed, quoted
from wilks.schemas.accuracy import Validation
from wilks.schemas.document import Column, Source
from wilks.schemas.options import DecisionOptions, FitOptions, Priors
from wilks.services.analysis import Analysis, Candidates
from wilks.services.base_sample import Passes, check_labels, read_base_sample
from wilks.services.fitted import Fitted
from wilks.services.fitting import checked
from wilks.services.stakes import positive_group, stakes_of
from wilks.services.summary import Summary, combine
from wilks.settings import Settings
from wilks.stats import rank
from wilks.stats.rules import Method
from wilks.tables.labels import Known
from wilks.tables.names import Names
from wilks.tables.percents import PERCENT, on_other_scale
from wilks.tables.roles import Assigned, Roles, assign, find_roles
from wilks.tables.spelling import unit_key
from wilks.tables.survey import Survey
from wilks.tables.table import Expected, Table

_CARRIED = {"priors", "costs", "min_probability", "label_case"}
_AGAIN = "Fit again on all the rows."


def expected_like_base(model: Fitted) -> Expected:
    return Expected(_needed(model), [model.document.source.header], model.expected.labels)


def add_rows(model: Fitted, table: Table, given: DecisionOptions, settings: Settings) -> Fitted:
    document, source = model.document, model.document.source
    _check_exact(document.options, source)
    # A column that was left out for having no values, or only one, might now have some.
    names = Names(table.columns)
    dormant = [
        c.column
        for c in source.ignored
        if c.reason in ("empty", "constant") and names.get(c.column) is not None
    ]
    used = [*_needed(model), *dormant]
    renamed = dict(zip(names.require(used), used, strict=True))
    table = replace(
        table, columns=[renamed.get(j, f"\0{j}") for j in range(len(table.columns))], unnamed=frozenset()
    )
    numeric = [column.name for column in document.columns if column.levels is None]
    text = [column.name for column in document.columns if column.levels]
    chosen = given.model_dump(exclude_none=True)
    options = document.options.model_copy(update={name: chosen[name] for name in _CARRIED & chosen.keys()})
    reading = FitOptions(
        **{"missing_values": options.missing_values, "label_case": options.label_case} | chosen,
        target=source.target,
        frequency=source.frequency,
        predictors=[*numeric, *text, *dormant],
        categorical=text,
        missing=options.missing,
    )

    def roles_of(assigned: Assigned, survey: Survey) -> Roles:
        found = find_roles(assigned, survey)
        if woken := [name for name in dormant if name in found.numeric + found.text]:
            raise _inexact(
                f"{listed(woken)} did not vary in the base sample and was left out, but has values now."
            )
        # Whether percentages are on the model's scale is judged once all the rows are in.
        units = {name: unit for name, unit in source.read_as.units.items() if unit != PERCENT}
        return Roles(
            [name for name in assigned.surveyed if name in set(numeric)],
            text,
            found.units | units,
            [left for left in found.ignored if left.column in dormant],
        )

    more = read_base_sample(Passes(table, settings), assign(table, reading), reading, roles_of)
    _check_exact(options, more.source)
    summaries = [model.summary, *filter(None, [more.summary])]
    grown = _refit(summaries, [source, more.source], options, settings)
    candidates = grown.analysis.candidates
    varies, places = rank.varying(candidates.scatter), candidates.design.by_column
    if flat := [n for n in more.source.gaps if n != source.frequency and not varies[places.get(n, [])].any()]:
        raise _inexact(f"{listed(flat)} has one value, and its gaps in the new rows would cost those rows.")
    return grown


def merge_models(models: Sequence[Fitted], priors: Priors | None, settings: Settings) -> Fitted:
    """With the first model's options, unless `priors` replace its own."""
    first = models[0].document
    if len({model.id for model in models}) < len(models):
        raise _inexact("A model is named twice, so its rows would count twice.", "Name each once.")
    for model in models:
        document = model.document
        _check_exact(first.options, document.source)
        if document.source.target != first.source.target:
            raise _inexact(f"The targets differ: {listed([first.source.target, document.source.target])}.")
        ours, theirs = ({(c.name, c.levels is None) for c in d.columns} for d in (first, document))
        if odd := sorted({name for name, _ in ours ^ theirs}):
            raise _inexact(f"The models differ in the columns {listed(odd)}, or in which of them hold text.")
        for option in ("missing", "label_case", "missing_values"):
            values = {str(getattr(d.options, option)) for d in (first, document)}
            if len(values) > 1 and (option != "label_case" or "fold" in values):
                raise _inexact(f"The models were fitted with different values of {option}.")
    sources = [model.document.source for model in models]
    options = first.options.model_copy(update={"priors": priors or first.options.priors})
    return _refit([model.summary for model in models], sources, options, settings)


def _needed(model: Fitted) -> list[str]:
    source = model.document.source
    return [
        *(column.name for column in model.document.columns),
        source.target,
        *filter(None, [source.frequency]),
    ]


def _check_exact(options: FitOptions, source: Source) -> None:
    if options.tuned:
        raise _inexact(
            "Tuning needs the old rows, which are not kept.", "Fit with pooling and shrinkage given."
        )
    if source.cells_filled:
        raise _inexact("Missing cells take the mean of all the rows, and the old rows are not kept.")


def _inexact(cause: str, remedy: str = _AGAIN) -> WilksError:
    return WilksError("cannot_merge", f"The result would not equal a fit on all the rows. {cause} {remedy}")


def _refit(
    summaries: Sequence[Summary], sources: Sequence[Source], options: FitOptions, settings: Settings
) -> Fitted:
    _check_percentages(summaries, sources)
    summary = summaries[0]
    for other in summaries[1:]:
        alike = other if options.label_case == "keep" else _spelled_like(summary, other)
        summary = combine(summary, alike, settings)
    source = _joined(sources)
    check_labels(checked(summary, source), source.target, options)
    stakes_of(summary, options)
    positive_group(summary.groups, options.positive)
    candidates = Candidates(summary, options)
    choice = candidates.choose(options.method)
    method = Method(options.method, options.pooling or 0.0, options.shrinkage or 0.0)
    candidates.rule(choice.kept, method)
    return Fitted.new(Analysis(candidates, candidates.decisions(choice, method)), source, Validation(), None)


def _check_percentages(summaries: Sequence[Summary], sources: Sequence[Source]) -> None:
    marked = {name for source in sources for name, unit in source.read_as.units.items() if unit == PERCENT}
    for name in sorted(marked.intersection(summaries[0].design.numeric)):
        sizes: dict[bool, list[float]] = {True: [], False: []}
        for summary, source in zip(summaries, sources, strict=False):
            sizes[source.read_as.units.get(name) == PERCENT].append(summary.size(name))
        if any(on_other_scale(share, bare) for share in sizes[True] for bare in sizes[False]):
            cause = f"{quoted(name)} has a % sign, which divides by 100, in only some of the tables."
            raise _inexact(cause, "Write it alike in all.")


def _spelled_like(first: Summary, second: Summary) -> Summary:
    """The second, with true and false as the first writes them."""

    def respelled(labels: list[str], like: list[str]) -> list[str]:
        known = Known(like)
        found = [label if (j := known.find_truth(label)) is None else like[j] for label in labels]
        return found if len(set(found)) == len(found) else labels

    levels = {column.name: column.levels or [] for column in first.columns}
    columns = [
        Column(name=column.name, levels=column.levels and respelled(column.levels, levels[column.name]))
        for column in second.columns
    ]
    return Summary(respelled(second.groups, first.groups), columns, second.moments)


def _joined(sources: Sequence[Source]) -> Source:
    counts = ("rows_read", "rows_unlabelled", "rows_incomplete")
    units = _shared_units(source.read_as.units for source in sources)
    return sources[0].model_copy(
        update={name: sum(getattr(source, name) for source in sources) for name in counts}
        | {
            "gaps": dict(sum((Counter(source.gaps) for source in sources), Counter())),
            "constants": _shared_constants(source.constants for source in sources),
            "read_as": sources[0].read_as.model_copy(update={"units": units}),
        }
    )


def _shared_constants(each: Iterable[dict[str, str]]) -> dict[str, str]:
    shared: dict[str, str] = {}
    for constants in each:
        for name, value in constants.items():
            if shared.setdefault(name, value).lower() != value.lower():
                raise _inexact(
                    f"{quoted(name)} was left out as constant, but is {listed([shared[name], value])}."
                )
    return shared


def _shared_units(each: Iterable[dict[str, str]]) -> dict[str, str]:
    shared: dict[str, str] = {}
    for units in each:
        for name, unit in units.items():
            if unit_key(shared.setdefault(name, unit)) != unit_key(unit):
                raise _inexact(
                    f"{quoted(name)} is in {listed([shared[name], unit])}.", "Convert it to one unit."
                )
    return shared
