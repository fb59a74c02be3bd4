"""A BROWSER that only notes the link that it is given."""

from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest

from tests.harness import eventually


@pytest.fixture
def opened_page(tmp_path_factory, monkeypatch):
    """Waits for a link, checks that it signs in, and returns what else it tells the page."""
    folder = tmp_path_factory.mktemp("browser")
    script, noted = folder / "browser", folder / "link"
    script.write_text(f'#!/bin/sh\necho "$1" >"{noted}.draft" && mv "{noted}.draft" "{noted}"\n')
    script.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(script))

    def wait():
        eventually(noted.exists)
        link = urlsplit(noted.read_text().strip())
        told = dict(parse_qsl(link.fragment))
        httpx.post(
            f"http://{link.netloc}/sign-in", json={"ticket": told.pop("ticket")}, trust_env=False
        ).raise_for_status()
        return told

    return wait
