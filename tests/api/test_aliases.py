"""Finding a model again: by an alias, or in the list."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.calls import IRIS, NEW, expect, problem


@pytest.fixture
def two(api):
    return [api.fit(IRIS, target="Species")["id"] for _ in range(2)]


def put(api, name, reference):
    return api.client.put(f"/v1/aliases/{name}", json={"id": reference})


def served_by(api, name):
    return expect(api.post(f"/v1/models/{name}/classify", NEW))["model_id"]


def test_an_alias_stands_for_its_model_until_it_is_moved_or_deleted(api, two):
    for model_id in two:
        assert expect(put(api, "score.v1", model_id)) == {"name": "score.v1", "id": model_id}
        assert served_by(api, "score.v1") == model_id
    assert {"name": "score.v1", "id": two[1]} in expect(api.client.get("/v1/aliases"))["items"]
    assert api.client.delete("/v1/aliases/score.v1").status_code == 204
    for method in ("GET", "DELETE"):
        assert problem(api.client.request(method, "/v1/aliases/score.v1"), 404)["code"] == "alias_not_found"
    problem(api.client.get("/v1/models/score.v1"), 404)
    assert served_by(api, two[1]) == two[1]


def test_an_alias_of_an_alias_keeps_the_model_it_was_given(api, two):
    put(api, "staging", two[0])
    assert expect(put(api, "production", "staging"))["id"] == two[0]
    put(api, "staging", two[1])
    assert served_by(api, "production") == two[0]


def test_a_deleted_model_takes_its_aliases(api, two):
    expect(put(api, "doomed", two[0]))
    assert api.client.delete(f"/v1/models/{two[0]}").status_code == 204
    problem(api.client.get("/v1/aliases/doomed"), 404)
    problem(api.client.delete(f"/v1/models/{two[0]}"), 404)


def test_no_call_fails_while_an_alias_moves(api, two):
    put(api, "moving", two[0])
    with ThreadPoolExecutor(3) as pool:
        moves = pool.submit(lambda: [expect(put(api, "moving", model_id)) for model_id in two * 10])
        assert set(pool.map(lambda _: served_by(api, "moving"), range(40))) <= set(two)
        moves.result()
    assert served_by(api, "moving") == two[1]


def test_a_bad_name_or_body_is_refused_and_moves_nothing(api, two):
    for name in ("m_1", "merge", "import", "-x", "a b", "é", "%00", "x" * 65):
        assert "Choose another name" in problem(put(api, name, two[0]))["detail"]
    put(api, "steady", two[0])
    problem(put(api, "steady", "m_unknown"), 404)
    for body in (b"", b"{", b"[]", b"\xff", b'{"id": 1}', b'{"id": NaN}', b'{"id": "\\ud800"}', b"null"):
        problem(api.client.put("/v1/aliases/steady", content=body))
    assert served_by(api, "steady") == two[0]
    problem(api.client.get(f"/v1/aliases/{two[0]}"), 404)


def test_pages_give_every_model_once_newest_first(api, two):
    newest = api.fit(IRIS, target="Species")["id"]
    every = [item["id"] for item in expect(api.client.get("/v1/models?limit=1000"))["items"]]
    assert every[:3] == [newest, *reversed(two)]
    paged, path = [], f"/v1/models?limit={len(every) // 3}"
    while path:
        page = expect(api.client.get(path))
        paged, path = paged + [item["id"] for item in page["items"]], page["next"]
    assert paged[:1000] == every


@pytest.mark.parametrize("query", ["limit=0", "limit=1001", "limit=x", "after=-1", "after=" + "9" * 30])
def test_a_bad_page_names_its_parameter(api, query):
    assert query.partition("=")[0] in problem(api.client.get(f"/v1/models?{query}"))["detail"]
