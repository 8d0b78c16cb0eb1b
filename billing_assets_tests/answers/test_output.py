"""Users' text comes out whole in any locale, and never steers a terminal."""

import json
import os
import subprocess

import pytest

from billing_assets_tests.support import Site, as_csv, cur_line

ESCAPES = "'a' || chr(27) || '[2J' || chr(155) || '0m'"
ASCII_LOCALES = [{"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, {"PYTHONIOENCODING": "ascii"}]


@pytest.mark.parametrize("output", ["table", "csv", "json"])
def test_escape_codes_reach_no_format(site, output):
    printed = site.billing("query", f"select {ESCAPES} as tag, [{ESCAPES}] as tags", "--format", output).stdout
    assert "[2J" in printed
    assert not {"\x1b", "\x9b"} & set(printed)


def test_json_keeps_escape_codes_as_its_own_escapes(site):
    printed = site.billing("query", f"select {ESCAPES} as tag", "--format", "json").stdout
    assert json.loads(printed) == [{"tag": "a\x1b[2J\x9b0m"}]


def test_a_refusal_quotes_no_escape_code(site):
    message = site.billing("query", f"select ({ESCAPES})::int", expect=2).stderr
    assert "[2J" in message
    assert not {"\x1b", "\x9b"} & set(message)


@pytest.mark.parametrize("locale", ASCII_LOCALES)
def test_arguments_paths_and_output_are_utf8_in_an_ascii_locale(tmp_path, locale):
    site = Site.create(tmp_path / "账单")
    done = subprocess.run(
        site.command("query", "select 'Zürich' as 城市"), capture_output=True, env=os.environ | locale
    )
    assert done.stdout.decode().split()[::2] == ["城市", "Zürich"], done.stderr


def test_a_file_with_any_name_loads_in_an_ascii_locale(site):
    bill = site.write("März.csv", as_csv([cur_line("2026-03-01", 1)]))
    done = subprocess.run(site.command("load", bill), capture_output=True, env=os.environ | ASCII_LOCALES[0])
    assert (done.returncode, "März.csv" in done.stdout.decode()) == (0, True), done.stderr
