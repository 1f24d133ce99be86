"""Stores on a web server."""

import itertools

import pytest
import servers
from harness import RANKS, error, messages
from outputs import assert_empty, assert_holds, result
from paged import FIELD, SMALL, check, reader, tracer
from paraview import simple

PREVIEW_BYTES = 10**6  # At least. The reader's own output is not in a tracer's counts.


@pytest.fixture(autouse=True)
def short_timeout(setenv):
    setenv(SLUICE_NETWORK_TIMEOUT="2")


@pytest.mark.ranks
def test_only_ranges_are_read_on_a_few_connections(store):
    with servers.nginx(store.parent) as server:
        flow = reader(server.url(store.name))
        flow.UpdatePipeline()
        server.take_requests()
        stats = check(flow)
        requests = [line for line in server.take_requests() if int(line[2]) < PREVIEW_BYTES]
        assert {status for _, status, *_ in requests} == {"206"}
        assert len(requests) == stats["OriginReads"] > 500
        assert sum(int(size) for _, _, size, _ in requests) == stats["OriginBytes"]
        assert 1 < len({connection for connection, *_ in requests}) <= 64 * RANKS
        assert_holds(reader(server.url(store.name), Resolution="Full"), FIELD, 2)


@pytest.mark.ranks
def test_a_warm_tier_leaves_only_the_manifest_to_read(store, tmp_path):
    with servers.nginx(store.parent) as server:
        for _ in range(2):
            server.take_requests()
            check(reader(server.url(store.name), SSDCacheDirectory=str(tmp_path), PrefetchDepth=0))
        assert [path for *_, path in server.take_requests()] == ["/run.blocklets"]


def test_odd_names_redirects_and_tokens(store, tmp_path, setenv):
    (tmp_path / "é 100%").symlink_to(".")
    rules = "if ($arg_key != sesame) { return 403; } rewrite ^/old/(.*) /$1 redirect;"
    setenv(QUERY="a=1&key=sesame", KEY="sesame", WRONG="?key=secret")
    with servers.nginx(tmp_path, rules) as server:
        for folder, query in (("é 100%", "$QUERY"), ("%C3%A9%20100%25", "a=$KEY&key=${KEY}")):
            check(reader(server.url(f"{folder}/run.blocklets?{query}")))
        setenv(URL=server.url("old/run.blocklets?key=sesame"))
        check(reader("$URL"))
        with error("run.blocklets", "status 403"):
            assert_empty(reader(server.url("run.blocklets?$WRONG")))
            assert "secret" not in "".join(messages.errors)


@pytest.mark.parametrize("kind", ["Blocklet", "Patch", "Particle"])
def test_a_query_that_is_written_out_is_refused_unseen(kind):
    def opened(query):
        return getattr(simple, f"Sluice{kind}Reader")(FileName=f"http://127.0.0.1:1/run?{query}")

    for query in ("key=sesame", "sesame", "a=$HOME&key=sesame", "key=sesame$HOME"):
        with error("FileName has a query", "run?$VARIABLE"):
            flow = opened(query)
            assert_empty(flow)
            assert "sesame" not in "".join(messages.errors) + flow.GetPropertyValue("Summary")
    with error("FileName", "NO_SUCH_VARIABLE", "not set"):
        assert_empty(opened("$NO_SUCH_VARIABLE"))


def test_a_token_reaches_no_state_summary_or_cache(store, tmp_path, setenv):
    setenv(QUERY="key=sesame", XDG_CACHE_HOME=str(tmp_path / "kept/hints"))
    with servers.nginx(tmp_path, "if ($arg_key != sesame) { return 403; }") as server:
        flow = reader(
            server.url("run.blocklets?$QUERY"),
            SSDCacheDirectory=str(tmp_path / "kept"),
            SSDCacheSize=64,
        )
        check(flow)
    simple.SaveState(str(tmp_path / "kept/state.pvsm"))
    assert "?$QUERY" in (tmp_path / "kept/state.pvsm").read_text()
    assert "sesame" not in flow.GetPropertyValue("Summary")
    for file in (tmp_path / "kept").rglob("*"):
        assert "sesame" not in file.name and (file.is_dir() or b"sesame" not in file.read_bytes())


def test_https_checks_the_certificate(store, tmp_path, setenv):
    key, certificate = servers.self_signed(tmp_path)
    settings = f"ssl_certificate {certificate}; ssl_certificate_key {key};"
    with servers.nginx(tmp_path, settings, tls=True) as server:
        with error("Cannot open", "certificate"):
            assert_empty(reader(server.url(store.name)))
        setenv(CURL_CA_BUNDLE=str(certificate))
        check(reader(server.url(store.name)))


def test_a_password_comes_from_netrc_and_never_from_the_url(store, tmp_path, setenv):
    (tmp_path / "users").write_text("ada:{PLAIN}sesame\n")
    (tmp_path / ".netrc").write_text("machine 127.0.0.1 login ada password sesame\n")
    with servers.nginx(tmp_path, f"auth_basic x; auth_basic_user_file {tmp_path}/users;") as server:
        with error("FileName has a user name or password", ".netrc"):
            assert_empty(reader(server.url(store.name).replace("//", "//ada:sesame@")))
            assert "sesame" not in "".join(messages.errors)
        setenv(HOME=str(tmp_path))
        check(reader(server.url(store.name)))


def test_a_url_cannot_be_written(store):
    with error("FileName", "can only be read"):
        simple.SaveData("http://127.0.0.1:1/copy.blocklets", reader(store))


def test_a_missing_store_and_a_server_that_ignores_ranges(store):
    with servers.nginx(store.parent, "max_ranges 0;") as server:
        with error("other.blocklets", "no such file"):
            assert_empty(reader(server.url("other.blocklets")))
        with error(".table", "ignores range requests"):
            assert_empty(tracer(reader(server.url(store.name))))


@pytest.mark.parametrize("fault", ["busy", "cut", "short", "silent"])
def test_a_fault_that_passes_changes_nothing(store, fault):
    shown = store.with_name("faults")
    plan = {"after": 50, "fault": fault, "lasting": 2, "fault_log": shown}
    with servers.faulty_origin(store.parent, **plan) as server:
        check(reader(server.url(store.name)))
    assert shown.read_text().split() == [fault] * 2


def test_the_time_spent_waiting_for_a_slow_server_is_reported(store):
    # Each of the two intervals waits for at least one answer.
    with servers.faulty_origin(store.parent, delay=0.02) as server:
        flow = reader(server.url(store.name), PrefetchDepth=0)
        cold = result(tracer(flow, 1, Threads=1)).stats
        assert cold["WaitSeconds"] > 0.02
        assert result(tracer(flow, 1, Threads=1)).stats["WaitSeconds"] == 0


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("down", "tries"),
        pytest.param("silent", "did not answer within 2 s", marks=pytest.mark.ranks),
        ("short", "answer was short"),
        ("shifted", "another range"),
        pytest.param("removed", "no such file", marks=pytest.mark.ranks),
        ("resized", "has changed"),
        pytest.param("changed", "damaged", marks=pytest.mark.ranks),
    ],
)
def test_a_fault_that_lasts_is_an_error(store, fault, cause):
    # Between them, the cases go through peers, tiers and prefetching.
    options = SMALL if fault == "short" else {"PeerCache": fault in ("silent", "removed")}
    if fault in ("changed", "removed"):
        options["SSDCacheDirectory"] = str(store.parent)
    with servers.faulty_origin(store.parent, after=100, fault=fault) as server:
        paths = tracer(reader(server.url(store.name), **options))
        with error(server.url("run_blocklets/"), cause):
            assert_empty(paths)
    check(reader(store, **options))


@pytest.mark.ranks
def test_an_abort_does_not_wait_for_the_server_and_is_no_error(store, setenv):
    setenv(SLUICE_NETWORK_TIMEOUT="3600")
    with servers.faulty_origin(store.parent, after=100, fault="silent") as server:
        paths = tracer(reader(server.url(store.name), PeerCache=1))
        algorithm, calls = paths.GetClientSideObject(), itertools.count()
        algorithm.AddObserver(
            "ProgressEvent", lambda *_: algorithm.SetAbortExecute(next(calls) > 20)
        )
        paths.UpdatePipeline()
        assert algorithm.GetErrorCode() != 0 and paths.GetDataInformation().GetNumberOfPoints() == 0
