"""A model in memory: its document, and what is derived from that when first needed."""

import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

import orjson
from pydantic import ValidationError
from pydantic_core import to_json

from wilks.errors import WilksError
from wilks.schemas.accuracy import Validation
from wilks.schemas.document import FORMAT, Document, Sketch, Source
from wilks.schemas.model import ModelBrief
from wilks.services.analysis import Analysis, Candidates
from wilks.services.packing import pack_moments, unpack_summary
from wilks.services.stakes import stakes_of
from wilks.services.summary import Summary
from wilks.stats.decision import Stakes
from wilks.tables.labels import Known
from wilks.tables.table import Expected

ID_PREFIX = "m_"


def new_id() -> str:
    return ID_PREFIX + secrets.token_hex(16)


@dataclass(frozen=True)
class Fitted:
    document: Document
    analysis: Analysis

    @classmethod
    def new(
        cls, analysis: Analysis, source: Source, validation: Validation, sketch: Sketch | None
    ) -> "Fitted":
        summary = analysis.candidates.summary
        document = Document(
            format=FORMAT,
            id=new_id(),
            created_at=datetime.now(UTC),
            options=analysis.candidates.options,
            source=source,
            columns=summary.columns,
            groups=summary.groups,
            moments=pack_moments(summary.moments),
            decisions=analysis.decisions,
            validation=validation,
            sketch=sketch,
        )
        return cls(document, analysis)

    @classmethod
    def of(cls, document: Document) -> "Fitted":
        return cls(
            document, Analysis(Candidates(unpack_summary(document), document.options), document.decisions)
        )

    @classmethod
    def load(cls, stored: bytes) -> "Fitted":
        try:
            return cls.of(Document.model_validate_json(stored))
        except ValidationError:
            check_format(orjson.loads(stored).get("format"))
            raise

    def export(self) -> bytes:
        return to_json(self.document)

    def weight(self) -> int:
        """About how many bytes it holds once everything has been derived."""
        q, m = len(self.summary.groups), len(self.summary.design)
        sketch = self.document.sketch
        plots = len(sketch.histograms) + 2 * len(sketch.scores) if sketch else 0
        return (
            50_000 + 1_000 * len(self.document.source.header) + 100 * q * q + 8 * (4 * q + 7) * m * m + plots
        )

    @property
    def id(self) -> str:
        return self.document.id

    @property
    def summary(self) -> Summary:
        return self.analysis.candidates.summary

    @cached_property
    def light(self) -> bool:
        """Whether a few rows, and the rule itself, take no time to speak of."""
        q, m = len(self.summary.groups), len(self.summary.design)
        return q <= 50 and q * m * m <= 100_000

    @cached_property
    def predictors(self) -> list[str]:
        return list(self.analysis.design.by_column)

    @cached_property
    def numeric_first(self) -> list[str]:
        """The predictors again, the text ones last."""
        return [*self.analysis.design.numeric, *self.levels]

    @cached_property
    def stakes(self) -> Stakes:
        return stakes_of(self.summary, self.document.options)

    @cached_property
    def levels(self) -> dict[str, tuple[list[str], Known]]:
        """Of each text predictor."""
        used = self.analysis.design.by_column
        return {
            c.name: (c.levels, Known(c.levels)) for c in self.document.columns if c.levels and c.name in used
        }

    @cached_property
    def expected(self) -> Expected:
        """Of a table to classify. Without a header it has the predictors, or the base sample's columns."""
        source = self.document.source
        unlabelled = [name for name in source.header if name != source.target]
        labels = {column.name: column.levels or [] for column in self.document.columns}
        layouts = [self.predictors, source.header, unlabelled]
        return Expected(self.predictors, layouts, labels | {source.target: self.document.groups})

    @property
    def brief(self) -> ModelBrief:
        document = self.document
        held_out = document.validation.held_out
        return ModelBrief(
            id=document.id,
            created_at=document.created_at,
            target=document.source.target,
            method=document.options.method,
            rows_used=sum(document.moments.counts),
            group_count=len(document.groups),
            predictor_count=len(self.predictors),
            accuracy=held_out.accuracy if held_out else None,
        )


def check_format(version: object) -> None:
    if isinstance(version, int) and version > FORMAT:
        detail = (
            f"The model has format {version}, and this version of wilks reads up to {FORMAT}. Upgrade wilks."
        )
        raise WilksError("newer_format", detail)
