"""The two files of the target."""

from wirebook.generate.typescript.declarations import declarations
from wirebook.generate.typescript.module import module
from wirebook.plan.protocol import Plan


def typescript_files(name: str, plan: Plan) -> dict[str, str]:
    return {f"{name}.js": module(plan), f"{name}.d.ts": declarations(plan)}
