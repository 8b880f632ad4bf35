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


def render(
    package: str, template: str, more_script: str = "", later_script: str = "", /, **values: object
) -> str:
    """The template is in the package's `templates`, and extends `base.html`.

    `later_script` is not written out: the page's own script adds it, and the policy lets it run.
    """
    script = files(__package__).joinpath("templates/page.js").read_text(encoding="utf-8") + more_script
    assert not re.search(r"(?i)</?script|<!--|\r", script), "HTML would not take the script as it is"
    digests = [_digest(each) for each in (script, later_script) if each]
    return _environment(package).get_template(template).render(values, script=Markup(script), digests=digests)


def _digest(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
