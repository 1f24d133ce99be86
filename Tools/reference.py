"""Prints docs/reference.md, from the plugin's XML."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

PLUGIN = Path(__file__).resolve().parents[1] / "Plugin"
FILES = (
    "Readers InPlaceReader ReaderBases Tracers Analyses Exponents TracerBases Physics "
    "FieldFilters Writers WriterBases Extractors"
)
HEADER = """# Reference

Every proxy and property, with the help that the GUI shows. `Tools/reference.py` makes this page
from the plugin's XML. Sizes are in MiB, and times are in the input's unit."""


def help_of(element: Element) -> str:
    return " ".join(element.findtext("Documentation", "").split())


def default_of(element: Element) -> str:
    values = element.get("default_values", "")
    if element.get("information_only"):
        return "read-only"
    if choices := element.findall("EnumerationDomain/Entry"):
        return " or ".join(
            f"**{each.get('text')}**" if each.get("value") == values else str(each.get("text"))
            for each in choices
        )
    if element.find("BooleanDomain") is not None:
        return "on" if values == "1" else "off"
    if element.find("*[@default_mode]") is not None:
        return "from the data"
    return "" if ";" in values else values.replace(" ", ", ")


def title_of(proxy: Element) -> str:
    name = proxy.attrib["name"]
    return name if name.startswith("Sluice") else f"Shared by {name}"


def describe(proxy: Element) -> Iterator[str]:
    yield f"\n## {title_of(proxy)}\n"
    sentences = [help_of(proxy)]
    if base := proxy.get("base_proxyname"):
        sentences.append(f"It has the properties [shared by {base}](#shared-by-{base.lower()}).")
    if exposed := proxy.findall("SubProxy/ExposedProperties/Property"):
        names = ", ".join(f"`{each.get('name')}`" for each in exposed)
        sentences.append(f"It has these of its writer: {names}.")
    if text := " ".join(sentences).strip():
        yield text + "\n"
    rows = [
        f"| `{each.get('name')}` | {default_of(each)} | {help_of(each)} |"
        for each in proxy
        if each.tag.endswith("Property")
    ]
    if rows:
        yield from ("| Property | Default | Meaning |", "|---|---|---|", *rows)


def page() -> str:
    lines = [HEADER]
    for name in FILES.split():
        for group in ElementTree.parse(PLUGIN / f"{name}.xml").iter("ProxyGroup"):
            if group.get("name") not in ("sluice_incremental_writers", "sluice_tools"):
                lines += [line for proxy in group for line in describe(proxy)]
    return "\n".join(lines).replace("\n\n\n", "\n\n") + "\n"


if __name__ == "__main__":
    print(page(), end="")
