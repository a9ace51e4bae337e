"""Tables in CSV files, as spreadsheets save them."""

import pytest

GAME = """
format: 2
tables: {waves: waves.csv}
machines: {rat: {vars: {rest: 0s, power: 0, bold: false}, states: {idle: {}}}}
kinds: {rat: {machines: [rat]}}
zones: {cellar: {waves: waves}}
"""
CLEAN = 'wave,kind,count,rest,power,bold,at\n1,rat,2,0.5s,1.5,true,"[3, 4.5]"\n'
SEMICOLONS = 'wave;kind;count;rest;power;bold;at\n1;rat;2;0,5s;1,5;TRUE;"[3; 4,5]"\n'


def run(foliot, data, **options):
    (foliot.folder / "waves.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    return foliot("run", foliot.write("game.yaml", GAME), "--ticks", 1, "--json", **options)


@pytest.mark.parametrize("data", [
    CLEAN,
    SEMICOLONS,
    "sep=;\n" + SEMICOLONS,
    CLEAN.replace(",", "\t").replace("3\t", "3,"),
    CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    CLEAN.encode("utf-16"),
    ("\ufeff" + CLEAN).encode("utf-16"),
    "The cellar's waves,,,,,,\n,,,,,,\n" + CLEAN + "\n,,,,,,\n# To do: more.\n",
    CLEAN.replace("wave,kind", "Wave, Kind ").replace("rat", "Rat"),
])
def test_each_way_of_saving_it_gives_the_same_wave(foliot, data):
    run(foliot, data)
    rats = foliot.json("run", "game.yaml", "--ticks", 1)["entities"]
    assert [(rat["position"], rat["vars"]) for rat in rats] == 2 * [
        ([3, 4.5], {"rest": 30, "power": 1.5, "bold": True})]


@pytest.mark.parametrize("data, words", [
    ("", "the file is empty"),
    (SEMICOLONS.replace("1,5;", "1.500;"), "decimals or thousands"),
    (CLEAN.replace("1.5", '"1,500"'), "decimals or thousands"),
    (CLEAN.replace("1.5", "1,5"), "decimals take a point"),
    (CLEAN.replace("rat", "ratt"), 'did you mean "rat"'),
])
def test_a_doubtful_file_is_refused_with_the_cause(foliot, data, words):
    said = run(foliot, data, status=2).stderr
    assert "waves.csv" in said and words in said
