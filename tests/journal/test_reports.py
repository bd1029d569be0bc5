"""What a report, a log and a journal must not hold, or do."""

import os
from pathlib import Path

import pytest
from conftest import cli

from guesscost import Command, InputError, find_threshold
from guesscost.journal.masking import masked, secrets_in
from guesscost.probes import processes


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("./t --token=abc123 --n 3", "./t --token=*** --n 3"),
        ("./t --api-key 'a b c d' x", "./t --api-key '***' x"),
        ("env DB_PASSWORD=hunter2 ./t", "env DB_PASSWORD=*** ./t"),
        ('{"secret": "open sesame"}', '{"secret": "***"}'),
        ("-H 'Authorization: Bearer abcdefgh.ijk'", "-H 'Authorization: Bearer ***'"),
        ("postgres://me:pw12@db:5432/x", "postgres://me:***@db:5432/x"),
        ("curl -u me:pw12ab http://a:8000 x", "curl -u me:*** http://a:8000 x"),
        ("key is sk-" + "a1" * 10, "key is ***"),
        ("got aB3dE5gH7jK9mN1pQ3sT5vW7yZ", "got ***"),
        ("max_tokens=512 --token $TOKEN " + "0123abcd" * 5, None),
        ("KeyError: 'timezone' in test_parse_Float32_and_Float64_values", None),
    ],
)
def test_what_looks_like_a_credential_is_masked(line, shown):
    assert masked(line, secrets_in([line], [])) == (shown or line)


@pytest.mark.sh
def test_a_report_hides_what_the_command_has_and_the_probe_printed():
    probe = "sh", "-c", 'echo using $API_KEY and "${0#*=}"; exit 1', "--token=swordfish"
    cli("run", 2, "--", *probe, env=os.environ | {"API_KEY": "plain-words"}, code=3)
    assert "2 likely credentials masked" in cli("show", "-o", "r.md").stderr
    report = Path("r.md").read_text()
    assert "using *** and ***" in report and "swordfish" not in report and "credential" in report


def test_a_file_of_zeros_is_no_journal():
    Path("j").write_bytes(bytes(100_000))
    with pytest.raises(InputError, match="other kind of file"):
        find_threshold(bool, 9, journal="j")
    assert Path("j").read_bytes() == bytes(100_000)


@pytest.mark.sh
def test_one_huge_journal_does_not_hide_the_others():
    for name in "huge", "small":
        cli("run", 2, "--cost", 1, "--journal", name, "--", "true", code=3)
    os.truncate("huge", 100 * 2**20)
    listing = cli("log").stdout
    assert "past the limit of 16 MB" in listing and "All pass" in listing


@pytest.mark.sh
def test_logs_have_a_limit_in_all(monkeypatch):
    monkeypatch.setattr(processes, "MOST_IN_ALL_LOGS", 1000)
    monkeypatch.setattr(processes, "LEAST_IN_A_LOG", 4)
    find_threshold(Command(["seq", "200"]), 1, journal="j")
    logs = [path.read_text() for path in sorted(Path("j.logs").glob("*.log"))]
    assert [len(log) > 600 for log in logs] == [True] * 2 + [False] * 4
    assert logs[-1].endswith("bytes]\n200\n")
