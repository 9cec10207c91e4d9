"""A table in parts, on this machine and on a Dask cluster, against the same rows in one file."""

import io
import json
import os
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import dask
import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster

from tests.servers import environment, free_port
from wilks.errors import WilksError
from wilks.services.cluster import Cluster
from wilks.services.describing import describe
from wilks.services.partitions import classify_part, classify_parts, fit_parts, in_turn
from wilks.services.parts import canonical_part, scatter_part
from wilks.services.service import Service, open_registry
from wilks.settings import Settings
from wilks.tables.upload import Upload

LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
}


@pytest.fixture(scope="module")
def service():
    settings = Settings(database_url="sqlite://")
    with closing(open_registry(settings)) as registry:
        yield Service(registry, settings)


@pytest.fixture(scope="module")
def address():
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **LOOPBACK) as cluster:
        yield cluster.scheduler_address


@pytest.fixture(params=["here", "dask"])
def run(request):
    if request.param == "here":
        yield in_turn
    else:
        with Cluster(request.getfixturevalue("address")) as cluster:
            yield cluster


def sample(n=1200):
    """Sorted by group, so that no part has them all; the level `west` comes only at the end."""
    random = np.random.default_rng(1)
    group = np.arange(n) * 3 // n
    region = np.where(
        np.arange(n) > 0.9 * n, random.choice(["east", "west"], n), random.choice(["east", "north"], n)
    )
    return pd.DataFrame(
        {
            "name": [f"case {i}" for i in range(n)],
            "x": random.normal(1000 + group),
            "z": random.normal(group % 2),
            "region": region,
            "y": np.array(["a", "b", "c"])[group],
        }
    )


def split(frame, folder, count=6):
    """CSV with either decimal mark and Parquet in turn, each with its own order of columns but the first."""
    paths = []
    for k, rows in enumerate(np.array_split(np.arange(len(frame)), count)):
        part = frame.iloc[rows][list(np.roll(frame.columns, k))]
        paths.append(path := folder / f"part-{k}")
        if k % 3 == 2:
            part.to_parquet(path, index=False)
        else:
            part.to_csv(path, index=False, **({"sep": ";", "decimal": ","} if k % 3 else {}))
    return paths


def leaves(value, path=""):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {name: leaf for key, item in items for name, leaf in leaves(item, f"{path}/{key}").items()}
    return {path: value}


def nearly(figures):
    return {name: pytest.approx(v, rel=1e-10) if isinstance(v, float) else v for name, v in figures.items()}


def assert_as_one_file(service, model, frame, options):
    with Upload(io.BytesIO(frame.to_csv(index=False).encode()), options.items()) as upload:
        whole = service.fit(upload)
    own = {"id": True, "created_at": True, "links": True, "sample": {"read_as"}}
    found, expected = (
        leaves([describe(m).model_dump(exclude=own), canonical_part(m).model_dump(), scatter_part(m).ssw])
        for m in (model, whole)
    )
    assert found == nearly(expected)


@pytest.mark.parametrize("options", [{}, {"missing": "mean", "selection": "stepwise"}])
def test_parts_give_the_model_of_one_file(service, run, tmp_path, options):
    frame, options = sample(), {"target": "y", **options}
    frame.loc[::37, "z"] = np.nan
    model = fit_parts(service, split(frame, tmp_path), options, run)
    assert model.document.source.id_column == "name"
    assert service.get(model.id) is model
    assert_as_one_file(service, model, frame, options)


def test_a_worker_killed_midway_changes_nothing(service, address, tmp_path):
    frame, fuse = sample(), tmp_path / "fuse"
    paths = split(frame, tmp_path, 12)

    def deadly(job, paths, settings):
        def read_and_die(path, settings):
            result = job(path, settings)
            if path.name == "part-6" and not fuse.exists():
                fuse.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return result

        return cluster(read_and_die, paths, settings)

    with Cluster(address) as cluster:
        model = fit_parts(service, paths, {"target": "y"}, deadly)
    assert fuse.exists()
    assert_as_one_file(service, model, frame, {"target": "y"})


@pytest.mark.parametrize("validation", ["sample", "all"])
def test_validation_beyond_the_sample_size(service, tmp_path, validation):
    frame, options = sample(54_000).drop(columns="name"), {"target": "y", "validation": validation}
    model = fit_parts(service, split(frame, tmp_path, 3), options)
    assert model.document.validation.leave_one_out.rows == {"sample": 50_000, "all": 54_000}[validation]
    assert_as_one_file(service, model, frame, options)


def test_large_parts_are_sampled_in_proportion(service, tmp_path):
    frame = sample(180_000)[["x", "y"]]
    frame[:120_000].to_parquet(tmp_path / "1", index=False)
    frame[120_000:].to_parquet(tmp_path / "2", index=False)
    model = fit_parts(service, [tmp_path / "1", tmp_path / "2"], {"target": "y"})
    drawn = np.sum(model.document.validation.resubstitution.confusion, axis=1)
    assert drawn == pytest.approx([50_000 / 3] * 3, rel=0.03)


def test_the_first_part_decides_only_provisionally(service, run, tmp_path):
    frame = sample()
    frame.loc[:199, "z"] = np.nan
    frame["grade"] = [str(i % 2) if i < 200 else "pq"[i % 2] for i in range(len(frame))]
    model = fit_parts(service, split(frame, tmp_path), {"target": "y"}, run)
    assert {"z", "grade=q"} <= set(describe(model).sample.variables)
    assert_as_one_file(service, model, frame, {"target": "y"})


def test_empty_parts_are_passed_over(service, run, tmp_path):
    frame = sample()
    empty = [tmp_path / name for name in ("blank", "header", "parquet")]
    empty[0].touch()
    empty[1].write_text("name,x,z,region,y\n")
    pd.DataFrame().to_parquet(empty[2])
    model = fit_parts(service, [*empty, *split(frame, tmp_path, 2), *empty], {"target": "y"}, run)
    assert_as_one_file(service, model, frame, {"target": "y"})
    with pytest.raises(WilksError, match="None of the parts has a row"):
        fit_parts(service, empty, {"target": "y"}, run)


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        ("name,x,region,y\nn,1.5,east,a\n", "missing_columns", "lacks 'z'"),
        ("name,x,z,region,y,w\nn,1.5,2,east,a,1\n", "missing_columns", "has 'w', which"),
        ("name,x,z,region,y\nn,1.5,2,east,a\nm,oops,2,east,a\n", "invalid_value", "Line 3, column 'x'"),
        ("name,x,z,region,y\nn,1.5,2,east,a\nm,1.5,2,east,a\nk,1\n", "malformed_table", "Line 4"),
        ("name;x;z;region;y\nn;1,234;2;east;a\n", "ambiguous_input", "decimal=comma"),
    ],
)
def test_a_refusal_names_the_part(service, run, tmp_path, text, code, said):
    (bad := tmp_path / "bad.csv").write_text(text)
    first, *rest = split(sample(), tmp_path, 3)
    with pytest.raises(WilksError, match=said) as raised:
        fit_parts(service, [first, bad, *rest], {"target": "y"}, run)
    assert raised.value.code == code
    assert raised.value.detail.startswith(f"{bad}: ")


def test_a_decimal_comma_that_shows_late_in_a_part(service, tmp_path):
    frame = sample()
    frame.loc[600:1100, ["x", "z"]] = frame.loc[600:1100, ["x", "z"]].round()
    frame[:600].to_csv(tmp_path / "1", index=False)
    frame[600:].to_csv(tmp_path / "2", index=False, sep=";", decimal=",", float_format="%.17g")
    model = fit_parts(service, [tmp_path / "1", tmp_path / "2"], {"target": "y"})
    assert_as_one_file(service, model, frame, {"target": "y"})


def test_workers_classify_as_this_machine_does(service, address, tmp_path):
    paths, options = split(sample(), tmp_path), {"format": "json"}
    model = fit_parts(service, paths, {"target": "y"})
    with Cluster(address) as cluster:
        found = [
            json.loads(b"".join(r)) for r in classify_parts(model, paths, options, service.settings, cluster)
        ]
    expected = [json.loads(b"".join(classify_part(model, options, path, service.settings))) for path in paths]
    assert [name for reply in found for name in reply["ids"]] == list(sample()["name"])
    assert leaves(found) == nearly(leaves(expected))


def test_the_command_line_on_a_cluster(address, tmp_path):
    split(sample(), tmp_path)

    def wilks(*arguments):
        command = [sys.executable, "-m", "wilks", *arguments, "part-*", "--scheduler", address]
        ran = subprocess.run(
            command, cwd=tmp_path, env=environment(tmp_path), capture_output=True, check=False
        )
        assert (ran.returncode, ran.stderr) == (0, b"")
        return ran.stdout

    model = json.loads(wilks("fit", "--target", "y", "--json"))
    classes = pd.read_csv(io.BytesIO(wilks("classify", model["id"])))
    right = (classes["label"] == sample()["y"]).mean()
    assert right == pytest.approx(model["validation"]["resubstitution"]["accuracy"])


def test_workers_get_no_secrets(address):
    settings = Settings(database_url="postgresql://ann:secret@host/db", api_keys="ann:secret", max_groups=7)
    with Cluster(address) as cluster:
        (sent,) = cluster(lambda _, settings: settings, [Path()], settings)
    assert (sent.database_url, sent.api_keys, sent.max_groups) == (None, None, 7)


def test_a_scheduler_that_is_absent_or_has_no_workers(service):
    with dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        for wrong in (f"tcp://127.0.0.1:{free_port()}", "nonsense://"):
            with pytest.raises(WilksError, match="cannot be reached"):
                Cluster(wrong)
    with (
        LocalCluster(n_workers=0, **LOOPBACK) as idle,
        Cluster(idle.scheduler_address, patience=0.2) as cluster,
        pytest.raises(WilksError, match="has no workers"),
    ):
        list(cluster(print, [Path()], service.settings))
