"""Reads tables as the commands do, without a file."""

from hearthrule.readers.tables import find_tables
from hearthrule.readers.tables.choice import readable


def read_tables(data, filename):
    return readable(find_tables(data, filename), filename)
