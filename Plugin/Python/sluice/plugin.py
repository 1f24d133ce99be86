"""Loads the plugin that this package was built with."""

from pathlib import Path

PLUGIN = Path(__file__).resolve().parents[2] / "Sluice/Sluice.so"


def load_plugin() -> None:
    """Makes the proxies available in paraview.simple, on every rank, if they are not yet."""
    from paraview import simple

    if not hasattr(simple, "SluiceBlockletReader"):
        simple.LoadPlugin(str(PLUGIN), remote=True, ns=vars(simple))
