import os

import pytest

from wirebook.runtime.engine.program import default_engine


@pytest.fixture(autouse=True)
def native_engine():
    if default_engine() != "native":
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "the native engine is not built, or is turned off"
        )
