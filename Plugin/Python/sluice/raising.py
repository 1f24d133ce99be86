"""Updating and saving that raise on a failure, where ParaView's own only print it."""

import os
from pathlib import Path
from typing import Any

from sluice.plugin import load_plugin

Proxy = Any

WRITERS = {
    ".blocklets": "SluiceBlockletWriter",
    ".lodparticles": "SluiceParticleWriter",
    ".patches": "SluicePatchWriter",
}
CURVE_TRACERS = ("SluicePathlines", "SluiceStreamlines", "SluiceSourceDestination")


class Error(RuntimeError):
    """Something could not be read, computed or written."""


def update(proxy: Proxy, time: float | None = None) -> None:
    """As proxy.UpdatePipeline(time), but raises Error if it or anything upstream has failed.

    A failure on any rank counts, and so does an earlier one whose result the pipeline has kept.
    Where every rank runs the script, all must call this, and all raise.
    """
    from paraview import servermanager

    load_plugin()
    watch = servermanager.ProxyManager().NewProxy("sluice_tools", "FailureWatch")
    watch.GetProperty("Source").AddProxy(proxy.SMProxy)
    watch.UpdateVTKObjects()
    watch.InvokeCommand("Begin")
    # The server may have chosen to run something again, which the client cannot know.
    proxy.SMProxy.MarkModified(proxy.SMProxy)
    proxy.UpdatePipeline(time)
    watch.InvokeCommand("End")
    watch.UpdatePropertyInformation()
    failure = watch.GetProperty("Failure").GetElement(0)
    del watch  # A traceback would keep it, and the proxy, alive.
    if failure:
        raise Error(failure if isinstance(failure, str) else failure.decode(errors="replace"))


def save(path: str | os.PathLike[str], proxy: Proxy, **properties: Any) -> None:
    """As SaveData, in any format, but raises Error as `update` does.

    Nothing is written from a source that has failed. Sluice's writers read a step that is too large
    for memory in parts, for which SaveData gives them no chance.
    """
    writer = new_writer(os.fspath(path), proxy)
    for name, value in properties.items():
        if writer.GetProperty(name) is None:
            raise Error(f'The writer of "{Path(path).name}" has no property {name}.')
        try:
            setattr(writer, name, value)
        except (ValueError, TypeError, RuntimeError) as failure:
            raise Error(f"{name}: {failure}") from None
    update(writer)


def new_writer(path: str, proxy: Proxy) -> Proxy:
    from paraview import servermanager, simple

    load_plugin()
    is_curves = Path(path).suffix == ".nc" and proxy.SMProxy.GetXMLName() in CURVE_TRACERS
    if own := "SluiceTrajectoryWriter" if is_curves else WRITERS.get(Path(path).suffix):
        return getattr(servermanager.writers, own)(Input=proxy, FileName=path)
    # ParaView's writers replace their file whatever has happened, so the data is made first. A
    # Sluice reader makes its full data only for a consumer.
    name = proxy.SMProxy.GetXMLName()
    if name.startswith("Sluice") and name.endswith("Reader"):
        proxy = servermanager.filters.PassThrough(Input=proxy)
    update(proxy)
    try:
        return simple.CreateWriter(path, proxy)
    except AttributeError:  # It does not check that it has found a writer.
        raise Error(f'ParaView has no writer of "{Path(path).name}" for this data.') from None
