"""Web servers that limit their clients, or say less than most do."""

import time
from email.utils import formatdate

import pytest
import servers
from harness import RANKS, error
from inputs import source, spec
from outputs import assert_empty, assert_holds
from paged import check, reader
from paraview import simple

pytestmark = pytest.mark.ranks


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_waited_for_without_asking_meanwhile(tmp_path, path, as_date):
    field, log = spec(point={"f": "x"}), tmp_path / "log"
    simple.SaveData(str(path), source(field))
    retry_after = formatdate(time.time() + 3, usegmt=True) if as_date else 1
    with servers.faulty_origin(
        tmp_path, closed_for=0.9, retry_after=retry_after, log=log
    ) as server:
        assert_holds(reader(server.url(path.name)), field)
    assert log.read_text().split().count("429") == 1


@pytest.mark.parametrize("refusal", [503, 502])
def test_a_server_that_takes_few_requests_at_once_gets_fewer(store, tmp_path, refusal):
    plan = {"at_once": 4, "delay": 0.002, "refusal": refusal, "log": tmp_path / "log"}
    with servers.faulty_origin(store.parent, **plan) as server:
        check(reader(server.url(store.name)))
    statuses = plan["log"].read_text().split()
    assert 0 < statuses.count(str(refusal)) < 150 * RANKS and statuses.count("206") > 500


def test_a_server_that_stays_busy_is_an_error(store, setenv):
    setenv(SLUICE_NETWORK_TIMEOUT="0.2")
    for retry_after, cause in ((None, "stayed busy"), (7200, "a wait of 7200 s")):
        origin = servers.faulty_origin(store.parent, closed_for=600, retry_after=retry_after)
        with origin as server, error(store.name, "status 429", cause):
            assert_empty(reader(server.url(store.name)))


@pytest.mark.parametrize(
    "plan", [{"unsized": 1}, {"most_bytes": 9000}, {"unsized": 1, "most_bytes": 9000}]
)
def test_a_server_need_not_say_a_size_or_send_a_whole_range(tmp_path, path, plan):
    """The coordinates make the manifest longer than the first request for it."""
    axes = [[n * 1.5 for n in range(30000)], [0, 1], [0]]
    field = spec((30000, 2, 1), point={"f": "sin(i)"}, coordinates=axes)
    simple.SaveData(str(path), source(field), BlockletSize=[256, 8, 8])
    assert path.stat().st_size > 200_000
    with servers.faulty_origin(tmp_path, **plan) as server:
        assert_holds(reader(server.url(path.name)), field)
        path.write_bytes(path.read_bytes()[:150_001])
        with error(path.name, "truncated, with 150001 bytes"):
            assert_empty(reader(server.url(path.name)))
