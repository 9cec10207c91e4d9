import pytest

from tests.calls import IRIS, expect, problem
from wilks.api.forms import form_upload
from wilks.errors import WilksError

TABLE = b"x,y\r\n1,a\r\n--cu,t\r\n--cutlet,b\r\n\r"
END = b"--cut--\r\n"


def part(name, value, more=b""):
    return b'--cut\r\nContent-Disposition: form-data; name="%b"%b\r\n\r\n%b\r\n' % (name, more, value)


def file(table, more=b""):
    return part(b"file", table, b'; filename="base.csv"' + more)


FORM = part(b"target", "é".encode()) + file(TABLE) + part(b"exclude", b"") + part(b"exclude", b"b") + END
TARGET = part(b"target", b"Species")


def read(chunks):
    with form_upload(chunks, b"cut", []) as upload:
        return b"".join(upload.chunks()), upload.options


def post(api, body, kind="multipart/form-data; boundary=cut", path="/v1/models"):
    return api.client.post(path, content=body, headers={"Content-Type": kind})


def test_a_form_reads_the_same_wherever_it_is_cut():
    expected = TABLE, [("target", "é"), ("exclude", ""), ("exclude", "b")]
    for cut in range(len(FORM) + 1):
        assert read([FORM[:cut], FORM[cut:]]) == expected
    for size in range(1, 12):
        assert read(FORM[start : start + size] for start in range(0, len(FORM), size)) == expected


def test_a_form_that_ends_early_is_never_taken_for_whole():
    for cut in range(len(FORM.rstrip())):
        with pytest.raises(WilksError, match="cut short"):
            read([FORM[:cut]])


@pytest.mark.parametrize("copies", [1, 3000], ids=["small", "streamed"])
def test_options_count_the_same_before_and_after_the_file(api, copies):
    header, _, rows = IRIS.partition(b"\n")
    table, priors = header + b"\n" + rows * copies, part(b"priors", b"equal")
    forms = [TARGET + priors + file(table), file(table) + TARGET + priors, TARGET + file(table) + priors]
    models = [expect(post(api, form + END), 201) for form in forms]
    for model in models:
        assert (model["sample"]["rows_used"], model["options"]["priors"]) == (150 * copies, "equal")
        assert model["global_test"] == pytest.approx(models[0]["global_test"])


def test_a_late_encoding_or_the_parts_charset_decodes_the_file(api):
    table = IRIS.replace(b"setosa", "sétosa".encode("cp1252"))
    late = file(table) + part(b"encoding", b"cp1252")
    for form in (late, file(table, b"\r\nContent-Type: text/csv; charset=windows-1252")):
        assert expect(post(api, TARGET + form + END), 201)["sample"]["groups"][0]["label"] == "sétosa"


def test_the_forms_of_other_clients_are_read(api):
    form = TARGET + file(IRIS) + END
    expect(post(api, form, 'Multipart/Form-Data; charset=utf-8; Boundary="cut"'), 201)
    expect(post(api, b"\r\n" + form + b"an epilogue"), 201)
    expect(post(api, form.replace(b'name="file"', b"name=file").rstrip()), 201)


BROKEN = {
    "cut short": TARGET + file(IRIS),
    "no part named 'file'": TARGET + END,
    "two files": TARGET + file(IRIS) + file(IRIS) + END,
    "in the part 'data'": part(b"data", IRIS, b'; filename="base.csv"') + END,
    "not UTF-8": file(IRIS) + part(b"target", b"\xff") + END,
    "is broken": b"--cut\r\nno header\r\n\r\n" + END,
    "4,000,000 bytes": part(b"target", b"x" * 4_000_001) + file(IRIS) + END,
    "20,000 fields": b"--cut\r\n\r\n\r\n" * 20_001 + END,
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_form_is_refused_with_its_cause_and_stores_nothing(api, cause):
    before = expect(api.client.get("/v1/models?limit=1"))
    detail = problem(post(api, BROKEN[cause]))["detail"]
    assert cause in detail
    assert "curl -F" in detail
    assert expect(api.client.get("/v1/models?limit=1")) == before


@pytest.mark.parametrize(
    "parameters",
    ["", "; boundary=", "; boundary=other", "; boundary=" + "x" * 999, "; boundary*=x''%ff", ';";'],
)
def test_a_wrong_boundary_is_refused(api, parameters):
    problem(post(api, TARGET + file(IRIS) + END, "multipart/form-data" + parameters))
