import os
import sys
import tempfile

import pytest

from multimind.book import pdf
from multimind.game import InputError

# What it writes in the system's temporary folder is lost, as with Ubuntu's snap of Chromium.
BROWSER = """#!/bin/sh
for argument; do case "$argument" in
  "--print-to-pdf=$PRIVATE"/*) ;;
  --print-to-pdf=*) echo printed > "${argument#*=}" ;;
esac; done
"""


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in browser is a shell script")
def test_a_browser_with_a_private_temporary_folder_can_print(tmp_path, monkeypatch):
    private, browser = tmp_path.resolve() / "tmp", tmp_path / "browser"
    browser.write_text(BROWSER)
    browser.chmod(0o755)
    monkeypatch.setenv("MULTIMIND_BROWSER", str(browser))
    monkeypatch.setenv("PRIVATE", str(private))
    monkeypatch.setattr(tempfile, "tempdir", str(private))
    for site in (private / "html", tmp_path / "build/html"):
        site.mkdir(parents=True)
    assert pdf._print(tmp_path / "build/html", "book.pdf", body="").read_text() == "printed\n"
    assert sorted(os.listdir(tmp_path / "build")) == ["book.pdf", "html"]
    with pytest.raises(InputError, match="under your home"):
        pdf._print(private / "html", "book.pdf", body="")
