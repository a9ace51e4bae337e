"""One wave, with each separator."""

SOURCES = ["sim/data/csv.c", "sim/load/table*.c"]


def seeds():
    yield 'wave,delay,kind,count,rest,at\n1,0s,rat,2,0.5s,"[3, 4.5]"\n2,,Rat,1,1t,"[0, 0]"\n'
    yield 'sep=;\r\nTitle;;\r\n\r\nwave;kind;power;size\r\n1;rat;1,5;"[3; 4,5]"\r\n# Note\r\n'
    yield "Wave\tKind\tMax Health\n1\trat\tTRUE\n".encode("utf-16")
