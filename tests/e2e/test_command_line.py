"""What all commands share: help, exit statuses, colour, and output that cannot be written."""

import os
import pty
import re
import subprocess


def commands(foliot):
    return dict(re.findall(r"^  (\w+) +(.+)$", foliot("--help").stdout, re.M))


def test_the_manual_lists_each_command_with_its_operands(foliot, root):
    page = (root / "docs" / "commands.md").read_text()
    listed = re.findall(r"^\| `(\w+)((?: [^`]*)?)` \|.*\]\((\w+\.md)[^)]*\) \|$", page, re.M)
    assert sorted(name for name, _, _ in listed) == sorted(commands(foliot))
    for name, operands, link in listed:
        usage = re.search(r"^usage: (.*)$", foliot(name, "--help").stdout, re.M)[1]
        assert usage.removesuffix(" [FLAGS]") == f"foliot {name}{operands}"
        assert f"foliot {name}" in (root / "docs" / link).read_text()


def test_each_flag_that_the_manual_shows_exists(foliot, root):
    helps = {name: foliot("help", name).stdout for name in commands(foliot)}
    for page in sorted([*root.glob("*.md"), *root.glob("docs/*.md")]):
        for name, rest in re.findall(r"\bfoliot (\w+)( [^`|&;#\n]*)", page.read_text()):
            for flag in re.findall(r" (--[\w-]+)", rest) if name in helps else []:
                assert flag == "--help" or re.search(rf"^  {flag}\s", helps[name], re.M), (
                    f"{page.name}: foliot {name} {flag}")


def test_help_fits_the_page(foliot):
    for name in commands(foliot):
        assert max(map(len, foliot(name, "-h").stdout.splitlines())) <= 100, name


def test_the_version_names_the_rules(foliot):
    assert re.fullmatch(r"foliot \d+\.\d+\.\d+ \(rules \d+\)\n", foliot("--version").stdout)


def test_bad_usage_says_what_was_meant_and_prints_no_result(foliot):
    for words, hint in [((), "usage: foliot COMMAND"), (("repaly",), 'did you mean "replay"?'),
                        (("run", "--tikcs", "1"), 'did you mean "ticks"?'),
                        (("run", "duel"), "--ticks N is required"),
                        (("check", "deul"), "duel"),
                        (("check", "no.yaml"), "no.yaml: cannot open")]:
        done = foliot(*words, status=2)
        assert hint in done.stderr and not done.stdout


def test_a_file_wins_over_a_built_in_game_and_a_folder_does_not(foliot):
    (foliot.folder / "duel").mkdir()
    assert foliot.json("run", "duel", "--ticks", 0)["entities"][0]["kind"] == "ghoul"
    (foliot.folder / "duel").rmdir()
    foliot.write("duel", "{name: own, kinds: {rock: {}}, entities: [{kind: rock}]}")
    assert foliot.json("run", "duel", "--ticks", 0)["entities"][0]["kind"] == "rock"


def on_a_terminal(foliot, **environment):
    screen, terminal = pty.openpty()
    subprocess.run(foliot.command("test", "--help"), stdout=terminal, check=True,
                   env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment})
    shown = os.read(screen, 1 << 16)
    os.close(terminal)
    while True:
        try:
            shown += os.read(screen, 1 << 16)
        except OSError:
            os.close(screen)
            return shown


def test_only_a_willing_terminal_gets_colour(foliot):
    assert b"\033[" in on_a_terminal(foliot)
    assert b"\033[" not in on_a_terminal(foliot, NO_COLOR="1")
    assert b"\033[" not in on_a_terminal(foliot, TERM="dumb")
    assert "\033[" not in foliot("test", "--help").stdout


def test_a_result_that_cannot_be_written_is_an_error(foliot):
    with open("/dev/full", "w") as full:
        for options in [{"stdout": full}, {"preexec_fn": lambda: os.close(1)}]:
            done = subprocess.run(foliot.command("--version"), stderr=subprocess.PIPE, **options)
            assert done.returncode == 2 and b"cannot write to standard output" in done.stderr


def test_a_reader_that_leaves_ends_the_work_quietly(foliot):
    process = foliot.start("run", "duel", "--ticks", "1000h", "--trace", stderr=subprocess.PIPE)
    process.stdout.readline()
    process.stdout.close()
    assert process.wait(300) == 0 and process.stderr.read() == ""
