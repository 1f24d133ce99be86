"""The cache service, on Redis."""

import signal
import subprocess

import pytest
import servers
from harness import error, messages, one_warning
from outputs import assert_empty
from paged import SMALL, check, reader
from paraview import simple


def ask(server, *words):
    command = [servers.program("redis-cli"), "-h", "127.0.0.1", "-p", str(server.port), *words]
    return subprocess.run(command, check=True, text=True, capture_output=True).stdout


@pytest.mark.ranks
def test_pages_outlive_the_reader_and_requests_are_pipelined(store, tmp_path):
    with servers.redis(tmp_path) as server:
        assert check(reader(store, CacheService=server.url("2"), **SMALL))["OriginBytes"] > 0
        ask(server, "config", "resetstat")
        warm = check(reader(store, CacheService=server.url("2"), PrefetchDepth=0))
        counts = dict(
            line.split(":") for line in ask(server, "info", "stats").split() if ":" in line
        )
        assert warm["OriginBytes"] == 0 and warm["ServiceHits"] > 500
        assert int(counts["total_reads_processed"]) < 0.75 * warm["ServiceHits"]
        assert "db2:" in ask(server, "info", "keyspace")


def test_damaged_values_are_replaced(store, tmp_path):
    spoil = "for _, k in ipairs(redis.call('keys', '*')) do redis.call('setrange', k, 9, 'xyz') end"
    with servers.redis(tmp_path) as server:
        check(reader(store, CacheService=server.url(), **SMALL))
        ask(server, "eval", spoil, "0")
        with one_warning("CacheService", "damaged"):
            check(reader(store, CacheService=server.url(), **SMALL))
        assert check(reader(store, CacheService=server.url(), **SMALL))["OriginBytes"] == 0


def test_the_password_comes_from_the_environment_and_is_never_shown(store, tmp_path, setenv):
    with servers.redis(tmp_path, "--requirepass", "open %s sesame") as server:
        with one_warning("CacheService", "needs a password in SLUICE_REDIS_PASSWORD"):
            check(reader(store, CacheService=server.url()))
        setenv(SLUICE_REDIS_PASSWORD="wrong sesame")
        with one_warning("CacheService", "refused the password"):
            check(reader(store, CacheService=server.url()))
            assert "sesame" not in messages.warnings[0]
        setenv(SLUICE_REDIS_PASSWORD="open %s sesame", SLUICE_REDIS_USER="default")
        assert check(reader(store, CacheService=server.url(), **SMALL))["ServiceHits"] > 0
        simple.SaveState(str(tmp_path / "state.pvsm"))
        state = (tmp_path / "state.pvsm").read_text()
        assert server.url() in state and "sesame" not in state


@pytest.mark.parametrize("url", ["redis://:sesame@{}", "redis://ada:a/sesame@{}", "sesame@{}"])
def test_a_password_in_the_address_is_refused(store, url):
    with error("CacheService"):
        assert_empty(reader(store, CacheService=url.format("127.0.0.1:1")))
        assert "sesame" not in "".join(messages.errors)


def test_a_server_that_is_full(store, tmp_path):
    with servers.redis(tmp_path, "--maxmemory", "3mb") as server, one_warning("OOM"):
        check(reader(store, CacheService=server.url(), **SMALL))


def test_a_server_that_hangs(store, tmp_path, setenv):
    setenv(SLUICE_NETWORK_TIMEOUT="0.5")
    with servers.redis(tmp_path) as server, one_warning("CacheService", "does not answer"):
        server.process.send_signal(signal.SIGSTOP)
        check(reader(store, CacheService=server.url(), **SMALL))


@pytest.mark.ranks
def test_a_server_that_goes_away_in_the_middle_of_a_run(store, tmp_path):
    with (
        servers.redis(tmp_path) as server,
        servers.faulty_origin(tmp_path, after=200, kill=tmp_path / "id") as origin,
        one_warning("CacheService", "cannot be reached"),
    ):
        (tmp_path / "id").write_text(str(server.process.pid))
        flow = reader(origin.url(store.name), CacheService=server.url(), **SMALL)
        check(flow)
        check(flow)
