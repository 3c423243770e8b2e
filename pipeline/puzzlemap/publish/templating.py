"""XML and HTML from templates, with users' text escaped."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_TEMPLATES = Environment(
    loader=PackageLoader("puzzlemap.publish"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


def render(template: str, **values: object) -> str:
    """Fill a file of templates/. Control characters, which XML cannot hold even escaped, are dropped."""
    return NOT_XML.sub("", _TEMPLATES.get_template(template).render(values))
