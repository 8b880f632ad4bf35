import pytest

from tests.browsers import browser

__all__ = ["browser"]


@pytest.fixture
def show(browser, tmp_path):
    """Opens HTML as a file. Any console message, dialog or other request fails the test."""
    path, trouble, pages = tmp_path / "index.html", [], []

    def open_page(html, width=1300, **options):
        path.write_text(html, encoding="utf-8")
        pages.append(page := browser.new_page(viewport={"width": width, "height": 800}, **options))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: trouble.append(what))
        page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not trouble
