"""The usual stack as a service: FastAPI, pandas and scikit-learn. With TUNED set, polars and `lsqr`."""

import io
import os
import uuid

import numpy as np
import pandas as pd
import polars as pl
from fastapi import FastAPI, Request, Response, UploadFile
from pydantic import BaseModel
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

TUNED = "TUNED" in os.environ

app = FastAPI()
models = {}


class Rows(BaseModel):
    rows: list[list[float]]


def fit(file, target):
    if TUNED:
        table = pl.read_csv(file)
        x, y = table.drop(target), table[target]
    else:
        table = pd.read_csv(file)
        x, y = table.drop(columns=target), table[target]
    model = LinearDiscriminantAnalysis(solver="lsqr" if TUNED else "svd").fit(x.to_numpy(), y.to_numpy())
    models[model_id := uuid.uuid4().hex] = model, list(x.columns)
    return {"id": model_id}


@app.post("/v1/models/{model_id}/classify")
async def classify_rows(model_id: str, body: Rows):
    model, _ = models[model_id]
    probabilities = model.predict_proba(np.array(body.rows))
    return {
        "labels": model.classes_[probabilities.argmax(axis=1)].tolist(),
        "probabilities": probabilities.tolist(),
    }


@app.post("/v1/models/{model_id}/classify-file")
async def classify_file(model_id: str, request: Request):
    model, columns = models[model_id]
    table = (pl if TUNED else pd).read_csv(io.BytesIO(await request.body()))
    probabilities = model.predict_proba(table[columns].to_numpy())
    result = {"label": model.classes_[probabilities.argmax(axis=1)].astype(str)}
    result |= {f"p_{label}": column for label, column in zip(model.classes_, probabilities.T, strict=True)}
    text = pl.DataFrame(result).write_csv() if TUNED else pd.DataFrame(result).to_csv(index=False)
    return Response(text, media_type="text/csv")


@app.post("/v1/models")
async def fit_raw(target: str, request: Request):
    return fit(io.BytesIO(await request.body()), target)


@app.post("/v1/models/form")
def fit_form(target: str, file: UploadFile):
    return fit(file.file.read() if TUNED else file.file, target)


@app.get("/health")
async def health():
    return {}
