"""The manual's examples work as they are written, and its links lead somewhere."""

import json
import re

import ambush
import pytest
from conftest import ROOT
from manual import PAGES, Block, Reader, blocks_of, prose_of
from test_levels import entity, field, level, project

GAMES = ROOT / "tests" / "e2e" / "games"
DUEL = (ROOT / "sim" / "games" / "duel.yaml").read_text()
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def fight(punches):
    lines = [{"tick": 1, "player": 1, "join": "ann"},
             *({"tick": tick, "player": 1, "signal": "punch"} for tick in punches)]
    return "".join(json.dumps(line) + "\n" for line in lines)


def record(foliot, name, length="10s", punches=(), *flags, game="duel"):
    (foliot.folder / name).parent.mkdir(exist_ok=True)
    foliot("run", game, "--inputs", "-", "--ticks", length, "--record", name, *flags,
           input=fight(punches))


def crash(foliot, name):
    """A punch every 30 s, and once a second one 35 ticks into the 40 of the daze."""
    record(foliot, name, "2h", [*range(100, 144000, 600), 48135], game=GAMES / "warden.yaml")
    path = foliot.folder / name
    path.write_bytes(path.read_bytes()[:-9])


def last_month(foliot, name):
    game = GAMES / "warden.yaml"
    record(foliot, f"{name}/calm.replay", "1m", [100], "--save", f"{name}/calm.save", game=game)
    record(foliot, f"{name}/rough.replay", "1m", [100, 135], game=game)


def playtests(foliot, name):
    ambush.record(foliot, f"{name}/ann.replay", stabs=[10, 20, 30, 40], ticks=45)
    ambush.record(foliot, f"{name}/bob.replay", stabs=[10, 20, 30, 70], ticks=75, name="bob")
    ambush.record(foliot, f"{name}/cid.replay", trips=[60], name="cid")


def empty_duel(foliot, name):
    foliot("run", "duel", "--ticks", "40m", "--record", name)


def castle(foliot, name):
    fields = [{"identifier": "destination", "__type": "EntityRef"},
              {"identifier": "Gold"}, {"identifier": "Note"}]
    things = [entity("PlayerStart", [8, 32]), entity("Torch", [8, 16], iid="far"),
              entity("Walker", [24, 32]), entity("Chest", [40, 32], field("Gold", 5)),
              entity("Door", [56, 32], field("destination", {"entityIid": "far"}))]
    ldtk = project() | {"levels": [level("Keep", ["0000", "0000", "1122"], things)]}
    ldtk["defs"]["entities"] = [{"identifier": thing["__identifier"], "fieldDefs": fields}
                                for thing in things]
    foliot.write(name, json.dumps(ldtk).replace("Ground", "Collisions").replace("rock", "stone")
                 .replace("water", "dirt"))


# The files that a page takes its reader to have already. Each is made if the page names it.
PROPS = {
    "crash.replay": crash,
    "last-month": last_month,
    "playtests": playtests,
    "fight.jsonl": lambda foliot, name: foliot.write(name, fight([200])),
    "fight.replay": record,
    "a.replay": lambda foliot, name: record(foliot, name, "10s", [150]),
    "b.replay": lambda foliot, name: record(foliot, name, "10s", [150, 170]),
    "recordings/": lambda foliot, name: [record(foliot, f"{name}{n}.replay") for n in (1, 2)],
    "old.replay": empty_duel,
    "old.save": lambda foliot, name: foliot("run", "duel", "--ticks", 60, "--save", name),
    "my.yaml": lambda foliot, name: foliot.write(name, DUEL),
    "edited.yaml": lambda foliot, name: foliot.write(name, "# Edited.\n" + DUEL),
    "portals.yaml": lambda foliot, name: foliot("new", "portals", "."),
    "castle.ldtk": castle,
    "match.key": lambda foliot, name: foliot("ticket", "--new-key", name),
    "secret": lambda foliot, name: foliot.write(name, "a secret for tests\n"),
}


@each_page
def test_the_examples_work(foliot, page):
    blocks = blocks_of(page)
    examples = "".join(block.text for block in blocks)
    for name, make in PROPS.items():
        if re.search(rf"(?<![\w.-])(?<!--record )(?<!history ){re.escape(name)}", examples):
            make(foliot, name)
    reader = Reader(foliot)
    for block in blocks:
        print(f"Following {page.name}:{block.line}")
        reader.follow(block)
    reader.stop()


@pytest.mark.parametrize("language, text", [
    ("sh", "foliot games\nfoliot check nothing\n"),
    ("sh", "touch file\n"),
    ("console", "$ foliot check duel\nfine\n"),
    ("yaml", "tick: acelerate(vec(1, 0))\n"),
    ("yaml", "game: duel\nexpect: [at 1: count(ghoul) == 2]\n"),
    ("python", "raise SystemExit(1)\n"),
])
def test_a_wrong_example_would_be_caught(foliot, language, text):
    with pytest.raises(AssertionError):
        Reader(foliot).follow(Block(1, [language], text))


def test_the_recipe_for_bisecting_finds_the_commit_that_spoilt_a_win(foliot):
    reader = Reader(foliot)
    game = ("machines: {m: {initial: a, states: {b: {enter: win()},"
            " a: {transitions: [{after: %s, to: b}]}}}}\n"
            "kinds: {k: {machines: [m]}}\nentities: [{kind: k}]\n")
    reader.run("git", "init")
    for number, wait in enumerate(["1s", "wrong", "1.5s", "2s", "9s", "10s"]):
        foliot.write("game.yaml", game % wait)
        reader.run("git", "add", "game.yaml")
        reader.run("git", "-c", "user.name=a", "-c", "user.email=a", "commit", "-m", f"Wait {wait}")
        if number == 0:
            reader.run("git", "tag", "last-good-commit")
            foliot("run", "game.yaml", "--ticks", "3s", "--record", "won.replay")
    done = reader.run("sh", "-ec", blocks_of(ROOT / "docs" / "recipes.md")[-1].text)
    assert re.search(r"is the first bad commit.*Wait 9s", done.stdout, re.S), done


def anchors_of(page):
    """As GitHub makes them from headings."""
    names = [re.sub(r"[^\w\- ]", "", re.sub(r"\]\(.*?\)", "", heading).lower()).replace(" ", "-")
             for heading in re.findall(r"^#+ (.*)", prose_of(page), re.M)]
    return {f"{name}-{n}" if (n := names[:place].count(name)) else name
            for place, name in enumerate(names)}


def links_of(page):
    for link in re.findall(r'(?:\]\(|<img src=")([^)"\s]+)[)"]', prose_of(page)):
        if not re.match(r"\w+:", link):
            path, _, anchor = link.partition("#")
            yield link, (page.parent / path).resolve() if path else page, anchor


@each_page
def test_every_link_and_anchor_resolves(page):
    assert [link for link, target, anchor in links_of(page)
            if not (target.exists() and target.is_relative_to(ROOT))
            or anchor and anchor not in anchors_of(target)] == []


def test_every_page_and_picture_is_linked_to():
    linked = {target for page in PAGES for _, target, _ in links_of(page) if target != page}
    assert set((ROOT / "docs").iterdir()) - linked == set()


def test_every_command_has_its_row():
    rows = re.findall(r"^\| `(\w+)", (ROOT / "docs" / "commands.md").read_text(), re.M)
    commands = {path.stem for path in (ROOT / "tools" / "commands").glob("*.c")}
    assert commands - set(rows) == set()
