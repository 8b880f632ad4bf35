"""Fills a template in the house style. The page's own policy forbids it to load or run anything else."""

import base64
import functools
import hashlib
import re
from importlib.resources import files

import jinja2
from markupsafe import Markup


@functools.cache
def _environment(package: str) -> jinja2.Environment:
    loaders = [jinja2.PackageLoader(name) for name in (package, __package__)]
    return jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def render(package: str, template: str, more_script: str = "", /, **values: object) -> str:
    """The template is in the package's `templates`, and extends `base.html`."""
    script = files(__package__).joinpath("templates/page.js").read_text(encoding="utf-8") + more_script
    assert not re.search(r"(?i)</?script|<!--|\r", script), "HTML would not take the script as it is"
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _environment(package).get_template(template).render(values, script=Markup(script), digest=digest)
