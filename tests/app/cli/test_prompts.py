import pytest

from app.cli import main


def test_prompts_are_printed_a_line_each_with_their_coverage_apart(capsys):
    assert main(["prompts", "--count", "25"]) == 0
    printed = capsys.readouterr()
    assert len(set(printed.out.splitlines())) == 25
    assert "39 of 39 phonemes" in printed.err


def test_a_short_file_gives_what_it_has_and_says_so(tmp_path, capsys):
    (tmp_path / "own.txt").write_text("1. Good morning\n2. See you later\n", encoding="utf-16")
    assert main(["prompts", str(tmp_path / "own.txt")]) == 0
    printed = capsys.readouterr()
    assert sorted(printed.out.splitlines()) == ["Good morning", "See you later"]
    assert "no more are usable" in printed.err


def test_a_count_must_be_a_whole_number_above_zero(capsys):
    with pytest.raises(SystemExit):
        main(["prompts", "--count", "0"])
    assert "whole number" in capsys.readouterr().err
