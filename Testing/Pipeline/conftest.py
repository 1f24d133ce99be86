import pytest

pytest.register_assert_rewrite("harness")

from harness import messages, source, stored  # noqa: E402
from paraview import simple  # noqa: E402


@pytest.fixture(autouse=True)
def quiet_and_tidy():
    """A message that a test did not expect fails it."""
    yield
    for proxy in sorted(simple.GetSources().values(), key=lambda p: -p.SMProxy.GetGlobalID()):
        simple.Delete(proxy)
    shown = messages.errors + messages.warnings
    messages.errors.clear()
    messages.warnings.clear()
    assert shown == []


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.blocklets"


@pytest.fixture(params=["ordinary", "paged"])
def flow(request, tmp_path):
    """Makes a tracer's input from a field, in both of the ways that one can come."""
    made = []

    def make(field):
        made.append(source(field))
        if request.param == "ordinary":
            return made[-1]
        return stored(tmp_path / f"flow{len(made)}.blocklets", made[-1])

    return make
