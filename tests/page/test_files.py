import pytest

from tests.calls import problem


def test_the_page_allows_nothing_inline_or_from_outside(server):
    policy = server.client.get("/").headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert {source for rule in policy.split(";") for source in rule.split()[1:]} == {"'none'", "'self'"}


def test_the_frame_of_the_report_allows_no_script(server):
    policy = server.client.get("/static/frame.html").headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "script-src" not in policy


def test_a_browser_keeps_a_file_only_while_it_is_current(server):
    first = server.client.get("/static/main.js")
    assert first.headers["cache-control"] == "no-cache"
    again = server.client.get("/static/main.js", headers={"If-None-Match": first.headers["etag"]})
    assert again.status_code == 304


@pytest.mark.parametrize("name", ["absent.js", "%2e%2e", "%2e%2e%2fapp.py", "%00", "x" * 300])
def test_only_the_page_s_files_are_served(server, name):
    assert problem(server.client.get(f"/static/{name}"), 404)["code"] == "not_found"
