import gzip
import json
from contextlib import closing

import jsonschema_rs
import numpy as np
import pytest
import tritonclient.http as triton
from tritonclient.utils import InferenceServerException

from tests.calls import IRIS, Api, expect
from tests.servers import Server

COLUMNS = ["Sepal.Length", "Sepal.Width", "Petal.Length", "Petal.Width"]
ROWS = [[5.0, 3.4, 1.5, 0.2], [5.9, 2.8, 4.3, 1.3], [6.1, 2.9, 4.9, 1.7]]
FLAT = [value for row in ROWS for value in row]
LOANS = [
    {
        "income": 30 + 7 * i % 23 + 9 * (i % 2),
        "home": ["own", "rent", "café"][i % 3],
        "insured": i % 5 < 2,
        "class": ["bad", "good"][i % 2],
    }
    for i in range(60)
]


def tensor(data=FLAT, shape=(3, 4), name="anything", datatype="FP64"):
    return {"name": name, "shape": list(shape), "datatype": datatype, "data": data}


def columns():
    return [tensor(FLAT[j::4], [3], name) for j, name in enumerate(COLUMNS)]


def send(api, model, *inputs, **fields):
    return api.client.post(f"/v2/models/{model['id']}/infer", json={"inputs": inputs, **fields})


def outputs(reply):
    found = expect(reply)["outputs"]
    return {out["name"]: np.array(out["data"], object).reshape(out["shape"]).tolist() for out in found}


def error(reply, status=400):
    found = expect(reply, status)
    assert list(found) == ["error"]
    return found["error"]


def assert_same(found, classified):
    assert found["labels"] == classified["labels"]
    for name in ("probabilities", "scores"):
        np.testing.assert_allclose(found[name], classified[name], rtol=1e-12)


@pytest.fixture(scope="module")
def iris(api):
    return api.fit(IRIS, target="Species")


@pytest.fixture(scope="module")
def loans(api):
    return api.fit(LOANS, target="class")


@pytest.fixture
def client(server):
    with closing(triton.InferenceServerClient(f"127.0.0.1:{server.port}")) as opened:
        yield opened


def triton_input(name, array, datatype, binary=False):
    return triton.InferInput(name, list(array.shape), datatype).set_data_from_numpy(array, binary)


@pytest.mark.parametrize(
    "inputs",
    [
        [tensor()],
        [tensor(ROWS)],
        [tensor(name="Sepal.Length")],
        [tensor(list(map(str, FLAT)), datatype="BYTES")],
        columns()[::-1],
        [*columns(), tensor(["a", "b", "c"], [3], "note", "BYTES")],
        [tensor([[value] for value in column["data"]], [3, 1], column["name"]) for column in columns()],
    ],
    ids=["flat", "nested", "named-like-a-column", "text", "columns", "extra-column", "nested-columns"],
)
def test_every_layout_gives_what_the_classify_route_gives(api, iris, inputs):
    assert_same(outputs(send(api, iris, *inputs)), api.classify(iris, {"rows": ROWS}, include="scores"))


def test_a_vector_is_one_row(api, iris):
    assert outputs(send(api, iris, tensor(ROWS[1], [4])))["labels"] == ["versicolor"]


def test_a_vector_is_a_column_for_a_model_of_one_predictor(api):
    model = api.fit(IRIS, target="Species", predictors="Petal.Width")
    assert outputs(send(api, model, tensor([0.2, 2.3], [2])))["labels"] == ["setosa", "virginica"]


def test_no_rows_give_empty_tensors(api, iris):
    found = expect(send(api, iris, tensor([], [0, 4])))["outputs"]
    assert [(out["shape"], out["data"]) for out in found[:2]] == [([0], []), ([0, 3], [])]


def test_rows_of_several_blocks_keep_their_order(api, iris):
    rows = np.random.default_rng(0).normal([6, 3, 4, 1], 0.3, (30_000, 4)).round(2).tolist()
    found = outputs(send(api, iris, tensor(rows, [len(rows), 4])))
    classified = api.classify(iris, {"rows": rows}, include="scores")
    assert_same(found, classified)
    flagged = [row for row, warning in enumerate(found["warnings"]) if warning]
    assert flagged == [warning["row"] for warning in classified["warnings"]]
    assert flagged[-1] > 25_000


def test_a_row_that_cannot_be_classified_spares_the_rest(api, loans):
    rows = [[45, "own", "true"], [None, "own", "true"], [45, "boat", "true"], ["much", "own", "true"]]
    found = outputs(send(api, loans, tensor(rows, [4, 3], datatype="BYTES")))
    assert found["labels"] == [api.classify(loans, {"rows": rows})["labels"][0], "", "", ""]
    assert found["probabilities"][1:] == [[None, None]] * 3
    codes = [problem.partition(":")[0] for problem in found["problems"]]
    assert codes == ["", "missing_value", "unseen_level", "invalid_value"]


def test_a_model_without_predictors_answers_with_its_priors(api):
    model = api.fit(IRIS, target="Species", selection="forward", f_enter=1e9)
    found = outputs(send(api, model, *columns()))
    assert "scores" not in found
    np.testing.assert_allclose(found["probabilities"], np.full((3, 3), 1 / 3))
    assert "shape" in error(send(api, model, tensor([], [10**15, 0])))


def test_requested_outputs_come_in_their_order_with_the_id(api, iris):
    reply = send(api, iris, tensor(), id="é-42", outputs=[{"name": "scores"}, {"name": "labels"}])
    assert list(outputs(reply)) == ["scores", "labels"]
    assert reply.json()["id"] == "é-42"
    assert "id" not in expect(send(api, iris, tensor()))


@pytest.mark.parametrize("written", [json.dumps, dict])
def test_priors_are_a_parameter(api, iris, written):
    priors = {"setosa": 1, "versicolor": 1000, "virginica": 1}
    found = outputs(send(api, iris, tensor(), parameters={"priors": written(priors)}))
    assert found["labels"] != outputs(send(api, iris, tensor()))["labels"]
    assert_same(found, api.classify(iris, {"rows": ROWS}, priors=priors, include="scores"))


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"inputs": []}, "'inputs'"),
        ({"inputs": [tensor(FLAT[:-1])]}, "has 11 values"),
        ({"inputs": [tensor(shape=[2**63, 4])]}, "has 12 values"),
        ({"inputs": [tensor(shape=[4, 3])]}, "takes [rows, 4]"),
        ({"inputs": [tensor(shape=[12])]}, "takes [rows, 4]"),
        ({"inputs": [tensor(shape=[-1, 4])]}, "inputs.0.shape.0"),
        ({"inputs": [tensor(shape=[1, 3, 4])]}, "at most 2"),
        ({"inputs": [tensor([FLAT[:3], FLAT[3:8], FLAT[8:]])]}, "not nested as its shape"),
        ({"inputs": [tensor([ROWS[0], 1, 2])]}, "not nested as its shape"),
        ({"inputs": [tensor([[[1], 2, 3, 4]], [1, 4])]}, "element 0 (from 0) is not a number"),
        ({"inputs": [tensor([1, True, 3, 4], [1, 4])]}, "element 1 (from 0) is not a number"),
        ({"inputs": [tensor([1, 2, "3", 4], [1, 4])]}, "element 2 (from 0) is not a number"),
        ({"inputs": [tensor(datatype="INT32")]}, "not a whole number"),
        ({"inputs": [tensor(datatype="FLOAT")]}, "'FP64'"),
        ({"inputs": columns()[:1]}, "lack 'Sepal.Width', 'Petal.Length', 'Petal.Width'"),
        ({"inputs": [*columns(), columns()[0]]}, "'Sepal.Length' more than once"),
        ({"inputs": [*columns()[:3], tensor([1, 2], [2], "Petal.Width")]}, "as many rows as the first"),
        ({"outputs": [{"name": "predict"}]}, "'labels', 'probabilities', 'scores'"),
        ({"outputs": [{"name": "labels", "parameters": {"classification": 2}}]}, "not supported"),
        ({"parameters": {"prior": "equal"}}, "No such parameter: 'prior'"),
        ({"parameters": {"priors": '{"rose": 1}'}}, "'rose' in priors is no group"),
        ({"id": 42}, "'id'"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(api, iris, fields, words):
    reply = api.client.post(f"/v2/models/{iris['id']}/infer", json={"inputs": [tensor()], **fields})
    assert words in error(reply)


@pytest.mark.parametrize(
    ("body", "words"), [(b"", "broken"), (b"[]", "not a JSON object"), (b"\xff", "UTF-8"), (b"[NaN]", "null")]
)
def test_a_bad_body_is_refused_with_its_cause(api, iris, body, words):
    assert words in error(api.client.post(f"/v2/models/{iris['id']}/infer", content=body))


def test_a_compressed_body_is_refused(api, iris):
    path, headers = f"/v2/models/{iris['id']}/infer", {"Content-Encoding": "gzip"}
    assert "plain JSON" in error(api.client.post(path, content=gzip.compress(b"{}"), headers=headers), 415)


def test_a_version_pins_the_model_behind_an_alias(api, iris):
    def at(version):
        return api.client.post(f"/v2/models/pinned/versions/{version}/infer", json={"inputs": [tensor()]})

    expect(api.client.put("/v1/aliases/pinned", json={"id": iris["id"]}))
    found = expect(at(iris["id"]))
    assert (found["model_name"], found["model_version"]) == ("pinned", iris["id"])
    newer = api.fit(IRIS, target="Species")
    expect(api.client.put("/v1/aliases/pinned", json={"id": newer["id"]}))
    assert newer["id"] in error(at(iris["id"]), 404)
    assert expect(at(1))["model_version"] == newer["id"]
    api.client.delete(newer["links"]["self"])
    assert "no model 'pinned'" in error(at(1), 404)


def test_replies_have_the_shapes_that_openapi_declares(api, iris):
    document = expect(api.client.get("/openapi.json"))
    body = {"inputs": [tensor([1, None, 3, 4, *ROWS[0]], [2, 4])]}
    seen = set()
    for path, operations in document["paths"].items():
        for method, operation in operations.items() if path.startswith("/v2") else ():
            for name in (iris["id"], "absent"):
                reply = api.client.request(method, path.format(name=name, version=1), json=body)
                schema = operation["responses"][str(reply.status_code)]["content"]["application/json"][
                    "schema"
                ]
                jsonschema_rs.validate(schema | {"components": document["components"]}, reply.json())
                seen.add((path, reply.status_code))
    assert len(seen) == 3 + 6 * 2


def test_keys_and_limits_hold(tmp_path):
    with Server(tmp_path, api_keys="ann:one,bob:two", max_json_bytes=5_000) as server:
        api = Api(server.client)
        assert expect(api.client.get("/v2/health/ready"))["ready"]
        assert "Bearer" in error(api.client.get("/v2"), 401)
        api.client.headers["Authorization"] = "Bearer one"
        model = api.fit(IRIS, target="Species")
        many = tensor([1] * 400, [100, 4])
        assert "fewer outputs" in error(send(api, model, many), 413)
        assert len(outputs(send(api, model, many, outputs=[{"name": "labels"}]))["labels"]) == 100
        api.client.headers["Authorization"] = "Bearer two"
        assert "no model" in error(send(api, model, tensor()), 404)


def test_tritonclient_reads_health_and_metadata(client, loans):
    assert client.is_server_live()
    assert client.is_server_ready()
    assert client.get_server_metadata()["name"] == "wilks"
    assert client.is_model_ready(loans["id"], "1")
    assert not client.is_model_ready(loans["id"], "2")
    assert not client.is_model_ready("absent")
    found = client.get_model_metadata(loans["id"])
    assert found == client.get_model_metadata(loans["id"], found["versions"][0])
    inputs = [(tensor["name"], tensor["datatype"]) for tensor in found["inputs"]]
    assert inputs == [("income", "FP64"), ("home", "BYTES"), ("insured", "BYTES")]
    assert [tensor["shape"] for tensor in found["outputs"]] == [[-1], [-1, 2], [-1, 1], [-1], [-1]]
    assert json.loads(found["outputs"][1]["parameters"]["groups"]) == ["bad", "good"]


def test_tritonclient_classifies_a_matrix(client, iris):
    inputs = [triton_input("input-0", np.array(ROWS, np.float32), "FP32")]
    result = client.infer(iris["id"], inputs, request_id="7", parameters={"priors": "equal"})
    assert result.as_numpy("labels").tolist() == ["setosa", "versicolor", "virginica"]
    assert result.as_numpy("scores").shape == (3, 2)
    assert result.get_response()["id"] == "7"


def test_tritonclient_classifies_columns_of_every_kind(api, client, loans):
    inputs = [
        triton_input("income", np.array([31, 58, 40], np.int32), "INT32"),
        triton_input("home", np.array(["café".encode(), b"own", b"boat"], object), "BYTES"),
        triton_input("insured", np.array([True, False, True]), "BOOL"),
    ]
    result = client.infer(loans["id"], inputs, outputs=[triton.InferRequestedOutput("probabilities")])
    expected = api.classify(loans, {"rows": [[31, "café", True], [58, "own", False]]})["probabilities"]
    np.testing.assert_allclose(result.as_numpy("probabilities"), [*expected, [np.nan, np.nan]])


def test_tritonclient_is_told_how_to_leave_the_binary_extension(client, iris):
    with pytest.raises(InferenceServerException, match="binary_data=False"):
        client.infer(iris["id"], [triton_input("x", np.array(ROWS), "FP64", binary=True)])
