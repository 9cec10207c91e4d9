"""A table that is kept as several files, its parts: fitting on them all, and classifying each."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Protocol, TypeVar

from wilks.errors import WilksError, listed
from wilks.schemas.options import ClassifyOptions, FitOptions, parse
from wilks.services.base_sample import Passes, survey_head
from wilks.services.fitted import Fitted
from wilks.services.fitting import expected_in_base
from wilks.services.reading import settle_mark, with_table
from wilks.services.replies import reply
from wilks.services.reservoir import Reservoir
from wilks.services.service import Service
from wilks.services.summary import Rows
from wilks.services.tally import Plan, Tally
from wilks.settings import Settings
from wilks.tables.header import no_table
from wilks.tables.names import Names
from wilks.tables.roles import Assigned, assign, numeric_places
from wilks.tables.table import Hint, Mark, Table
from wilks.tables.upload import Upload

T = TypeVar("T")
Options = Mapping[str, Any]


class Runner(Protocol):
    """Runs `job` on each part, here or elsewhere, and gives the results in the parts' order."""

    def __call__(
        self, job: Callable[[Path, Settings], T], paths: Sequence[Path], settings: Settings, /
    ) -> Iterator[T]: ...


def in_turn(job: Callable[[Path, Settings], T], paths: Sequence[Path], settings: Settings) -> Iterator[T]:
    """The runner of this machine. The blocks of each part still run on threads."""
    return (job(path, settings) for path in paths)


def fit_parts(service: Service, paths: Sequence[Path], options: Options, run: Runner = in_turn) -> Fitted:
    """The model of one file with the parts' rows in this order. The first with rows names the columns."""
    parsed = parse(FitOptions, options)
    for first, path in enumerate(paths):
        with _opened(path, options) as upload:
            table = _with_rows(upload, service.settings)
            assigned = table and assign(table, parsed)
        if assigned:
            reading = _Reading(options, assigned, path)
            with Upload(path.open("rb"), options.items()) as upload:
                return service.fit(upload, partial(_PartPasses, reading, paths[first:], run))
    raise WilksError("malformed_table", "None of the parts has a row. Check the pattern of their names.")


def classify_parts(
    model: Fitted, paths: Sequence[Path], options: Options, settings: Settings, run: Runner
) -> Iterator[list[bytes]]:
    """Each part's reply, held whole, as another machine must send it."""
    return run(partial(_classify_exported, model.export(), options), paths, settings)


def classify_part(model: Fitted, options: Options, path: Path, settings: Settings) -> Iterator[bytes]:
    """One part's reply, in flat memory. A part without a table gives nothing."""
    job = partial(reply, model, settings=settings)
    with (
        _opened(path, options) as upload,
        _unless_blank(),
        with_table(upload, ClassifyOptions, lambda _: model.expected, job, settings) as classes,
    ):
        yield from classes


def _classify_exported(model: bytes, options: Options, path: Path, settings: Settings) -> list[bytes]:
    return list(classify_part(Fitted.load(model), options, path, settings))


@dataclass(frozen=True)
class _Reading:
    """How any machine reads a part of a base sample, with the columns `assigned` from the part `first`."""

    options: Options
    assigned: Assigned
    first: Path

    def tally(
        self, plan: Plan, path: Path, settings: Settings
    ) -> tuple[Tally, Reservoir, Mark | None] | None:
        """Also gives the decimal mark. Each part has its own, as it has its own delimiter."""
        assigned = self.assigned
        # With one seed, all parts would sample the same lines.
        plan = replace(plan, seed=int.from_bytes(f"{plan.seed} {path.name}".encode(errors="replace")))
        with self._table(path, settings) as table:
            if table is None:
                return None
            passes = Passes(table, settings)
            _, style, _ = survey_head(table, assigned, parse(FitOptions, self.options))
            tally, reservoir = passes.tally(_marked(plan, style.mark))
            assert tally is not None
            places = numeric_places(assigned, tally.survey.kinds)
            names, codes = [assigned.surveyed[j] for j in places], {plan.target, *assigned.categorical}
            mark = settle_mark(table, style, tally.survey.kinds[places], names, codes)
            if mark == "," and not style.mark:
                tally, reservoir = passes.tally(_marked(plan, mark))
                assert tally is not None
        return replace(tally, fault=tally.fault and _naming(path, tally.fault)), reservoir, mark

    def rows(self, plan: Plan, path: Path, settings: Settings) -> Iterator[Rows]:
        with self._table(path, settings) as table:
            yield from Passes(table, settings).rows(plan) if table else ()

    @contextmanager
    def _table(self, path: Path, settings: Settings) -> Iterator[Table | None]:
        with _opened(path, self.options) as upload:
            table = _with_rows(upload, settings)
            yield table and self._named_alike(table)

    def _named_alike(self, table: Table) -> Table:
        assigned = self.assigned
        needed = [*filter(None, [assigned.target]), *assigned.surveyed]
        renamed = dict(zip(Names(table.columns).require(needed), needed, strict=True))
        known = Names(assigned.header)
        others = [name for j, name in enumerate(table.columns) if j not in renamed and j not in table.unnamed]
        if assigned.predictors is None and (extra := [name for name in others if known.get(name) is None]):
            raise WilksError(
                "missing_columns",
                f"The table has {listed(extra)}, which {self.first} lacks. Give all parts the same columns, "
                "or list those to use in predictors.",
                column=extra[0],
                option="predictors",
            )
        return replace(table, columns=[renamed.get(j, f"\0{j}") for j in range(len(table.columns))])


class _PartPasses(Passes):
    def __init__(
        self, reading: _Reading, paths: Sequence[Path], run: Runner, table: Table, settings: Settings
    ) -> None:
        super().__init__(table, settings)
        self._reading, self._paths, self._run = reading, paths, run
        self._marks: dict[Path, Mark | None] = {}

    def tally(self, plan: Plan) -> tuple[Tally | None, Reservoir]:
        reservoir = Reservoir(plan.numeric, plan.text, plan.frequency is not None, plan.seed)
        total: Tally | None = None
        results = self._run(partial(self._reading.tally, plan), self._paths, self.settings)
        for result, path in zip(results, self._paths, strict=True):
            if result:
                tally, sample, self._marks[path] = result
                total = total.merge(tally, plan.target, self.settings) if total else tally
                if total.sound:
                    reservoir.absorb(sample)
        return total, reservoir

    def rows(self, plan: Plan) -> Iterator[Rows]:
        """Read here, block by block: they are needed here, and a worker could only send a whole part."""
        for path in self._paths:
            yield from self._reading.rows(_marked(plan, self._marks.get(path)), path, self.settings)


def _marked(plan: Plan, mark: Mark | None) -> Plan:
    return replace(plan, style=replace(plan.style, mark=mark))


def _with_rows(upload: Upload, settings: Settings) -> Table | None:
    """The table of a base sample's part, unless it is empty."""
    with _unless_blank():
        table = with_table(upload, FitOptions, expected_in_base, lambda table, _: table, settings)
        if (table.head and table.head().height) or any(piece().height for piece in table.pieces(Hint())):
            return table
    return None


@contextmanager
def _unless_blank() -> Iterator[None]:
    try:
        yield
    except WilksError as error:
        if error.args != no_table().args:
            raise


@contextmanager
def _opened(path: Path, options: Options) -> Iterator[Upload]:
    """Any refusal names the file."""
    try:
        with Upload(path.open("rb"), options.items()) as upload:
            yield upload
    except WilksError as error:
        raise _naming(path, error) from None
    except FileNotFoundError:
        detail = f"{path}: There is no such file. Every machine must find the parts under the same path."
        raise WilksError("unreadable_file", detail) from None


def _naming(path: Path, error: WilksError) -> WilksError:
    return WilksError(error.code, f"{path}: {error.detail}", error.line, error.column, error.option)
