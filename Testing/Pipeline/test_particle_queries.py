"""Levels, budgets, boxes and ranges: what they give, and how little they read."""

import numpy as np
import pytest
from clouds import FIRST_ID, whole
from harness import RANKS, error, one_warning
from outputs import pieces
from paraview import simple
from particles import assert_same, cloud, cloud_source, data_files, saved, shown

COUNT = 200000
CLOUD = cloud(COUNT, arrays={"v": "(p * p).astype(float32)", "hot": "where(i % 7, p[:, 0], nan)"})
ALL = whole(CLOUD)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("queries") / "run.lodparticles"
    saved(path, CLOUD, TargetFileSize=2)
    return path


@pytest.fixture
def reader(path):
    return simple.OpenDataFile(str(path))


def stored_bytes(path):
    return sum(file.stat().st_size for file in data_files(path))


@pytest.mark.ranks
def test_each_level_contains_the_last_and_reads_only_what_is_new(reader, path):
    reader.LevelSize, reader.LevelScale = 50, 3
    earlier, wanted, read = [], 0, 0
    for level in range(9):
        found, facts = shown(reader, Level=level)
        wanted = min(COUNT, wanted + RANKS * 50 * 3**level)
        assert_same(found, ALL, found["id"] - FIRST_ID)
        assert len(set(found["id"])) == len(found["id"]) == wanted
        assert np.isin(earlier, found["id"]).all()
        assert facts["RadiusScale"] == pytest.approx((COUNT / wanted) ** (1 / 3))
        earlier, read = found["id"], read + facts["OriginBytes"]
        if wanted == COUNT:
            break
    # Ranks that share a file each read the runs on their border.
    assert stored_bytes(path) <= read < (1.001 if RANKS == 1 else 1.05) * stored_bytes(path)


def test_a_smaller_sample_reads_nothing(reader, path):
    larger, facts = shown(reader, ParticleBudget=COUNT // 10)
    assert facts["OriginBytes"] < 0.16 * stored_bytes(path)
    smaller, facts = shown(reader, ParticleBudget=1234)
    assert facts["OriginReads"] == 0
    assert len(smaller["id"]) == 1234 and np.isin(smaller["id"], larger["id"]).all()


@pytest.mark.parametrize("budget", [1000, 1777, 30000])
def test_a_sample_is_unbiased_in_space_and_in_the_order_of_writing(reader, budget):
    found = shown(reader, ParticleBudget=budget)[0]
    places = np.ravel_multi_index((found["points"] * 4).astype(int).T, (4, 4, 4))
    for bins in (places, (found["id"] - FIRST_ID) * 64 // COUNT):
        counts = np.bincount(bins, minlength=64)
        # With 63 degrees of freedom, chance exceeds this once in 10,000 times.
        assert ((counts - budget / 64) ** 2 / (budget / 64)).sum() < 114


@pytest.mark.ranks
def test_each_rank_gets_an_even_and_compact_region(reader):
    parts = pieces(reader)
    assert all(abs(part["count"] / (COUNT / RANKS) - 1) < 0.12 for part in parts)
    assert sum(np.ptp(part["points"], axis=0).prod() for part in parts) < 1.7


@pytest.mark.ranks
def test_a_box_is_exact_with_its_faces_and_skips_the_rest(reader, path):
    low = ALL["points"][np.argmin(np.abs(ALL["points"] - 0.4).sum(1))]
    inside = ((ALL["points"] >= low) & (ALL["points"] <= low + 0.2)).all(1)
    found, facts = shown(reader, Bounds=np.stack([low, low + 0.2], 1).ravel().tolist())
    assert_same(found, ALL, inside)
    assert facts["OriginBytes"] < 0.2 * stored_bytes(path) and facts["RadiusScale"] == 1
    found, facts = shown(reader, Bounds=[2, 3] * 3)
    assert len(found["id"]) == facts["OriginReads"] == 0


def test_the_fastest_particles_by_magnitude(reader, path):
    found, facts = shown(reader, RangeArray="v", Range=[1.5, np.inf])
    assert_same(found, ALL, np.linalg.norm(ALL["v"].astype(float), axis=1) >= 1.5)
    assert 0 < facts["OriginBytes"] < 0.1 * stored_bytes(path)


def test_nan_is_in_no_range_and_large_integers_are_not_rounded(reader):
    assert_same(shown(reader, RangeArray="hot", Range=[-np.inf, np.inf])[0], ALL, ALL["hot"] >= 0)
    found = shown(reader, RangeArray="id", Range=[2**53 + 4, 2**53 + 8])[0]
    assert (found["id"] - 2**53).tolist() == [4, 5, 6, 7, 8]


@pytest.mark.ranks
def test_a_budget_counts_the_particles_that_the_query_takes(reader):
    matching = ALL["id"][(ALL["points"][:, 1] <= 0.1) & (ALL["hot"] >= 0.5)]
    reader.Bounds, reader.RangeArray, reader.Range = [0, 1, 0, 0.1, 0, 1], "hot", [0.5, 1]
    earlier = []
    for budget in (1, 100, 3000, len(matching), COUNT - 1):
        found, facts = shown(reader, ParticleBudget=budget)
        assert len(found["id"]) == min(budget, len(matching))
        assert np.isin(earlier, found["id"]).all() and np.isin(found["id"], matching).all()
        assert (facts["SampleFraction"] == 1) == (budget >= len(matching))
        earlier = found["id"]


def test_the_seed_chooses_the_sample(tmp_path):
    samples = [
        shown(saved(tmp_path / "a.lodparticles", cloud(), Seed=seed), ParticleBudget=50)[0]["id"]
        for seed in (1, 1, 2)
    ]
    assert (samples[0] == samples[1]).all() and np.isin(samples[0], samples[2]).sum() < 10


@pytest.mark.parametrize("options", [{}, {"IdArray": "tag"}], ids=["found", "named"])
@pytest.mark.ranks
def test_a_sample_keeps_its_particles_as_they_move(tmp_path, options):
    arrays = {"tag": "7.0 * i"}
    moving = cloud(
        40000, "(u + t * rng.random((1, 3)) * u[:, ::-1]) % 1", times=[0, 1, 2], arrays=arrays
    )
    reader = saved(tmp_path / "a.lodparticles", moving, TargetFileSize=1, **options)
    first, *later = (shown(reader, time, ParticleBudget=500)[0]["id"] for time in (0, 1, 2))
    assert len(first) == 500
    assert all(ids.tolist() == first.tolist() for ids in later)
    assert_same(shown(reader, 2, ParticleBudget=0)[0], whole(moving, 2))


def test_an_unknown_id_array_lists_the_others(tmp_path):
    with error("IdArray", '"tag"', '"v"'):
        simple.SaveData(str(tmp_path / "a.lodparticles"), cloud_source(cloud()), IdArray="tag")


def test_only_views_get_the_default_sample(tmp_path):
    path, copy = str(tmp_path / "large.lodparticles"), str(tmp_path / "copy.lodparticles")
    simple.SaveData(path, simple.Wavelet(WholeExtent=[1, 216] * 3))
    reader = simple.OpenDataFile(path)
    reader.UpdatePipeline()
    simple.SaveData(copy, reader)
    saved_count = simple.OpenDataFile(copy, ParticleBudget=1)
    assert shown(saved_count)[1]["TotalParticles"] == 216**3
    assert reader.GetDataInformation().GetNumberOfPoints() == 10**7

    # A saved state may hold this value without its user having chosen a sample.
    with one_warning("sample of 10000000 of the 10077696 particles", "ParticleBudget to -1"):
        reader.ParticleBudget = 10**7
        reader.UpdatePipeline()


@pytest.mark.ranks
def test_a_sample_has_the_ranges_of_all_the_particles(tmp_path):
    reader = saved(tmp_path / "a.lodparticles", cloud())
    ranges = []
    for reader.ParticleBudget in (0, 3):
        reader.UpdatePipeline()
        ranges.append([*reader.PointData["id"].GetRange(), *reader.PointData["v"].GetRange(-1)])
    assert reader.GetDataInformation().GetNumberOfPoints() == 3
    assert ranges[1] == pytest.approx(ranges[0])
