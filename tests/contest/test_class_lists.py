import pytest

from arena.contest.entries.class_lists import read_names
from arena.errors import UsageError


@pytest.mark.parametrize(
    "text",
    [
        "Ada Lovelace\nZoë Li",
        "\ufeff\r\n  Ada   Lovelace \r\n\r\nZoe\u0308\u00a0Li\r\n",
        "Ada Lovelace\rZoë Li\r",
        "NAME\nAda Lovelace\nZoë Li",
        "Ada Lovelace, ada@example.org\nZoë Li, zoe@example.org",
        'Id,"Full Name",Email\n1,"Ada Lovelace",a@example.org\n,,\n2,Zoë Li',
        'sep=;\nYear 1, spring\n\n"Id";"Name"\n"1";"Ada Lovelace"\n"2";"Zoë Li"',
        "Surname;First name\nLovelace;Ada\nLi;Zoë\n",
        "email\t Name \na@example.org\tAda Lovelace\n\tZoë Li\t\t",
        "```\nAda Lovelace\nZoë Li\n```",
        "```csv\r\nId,Name\r\n1,Ada Lovelace\r\n2,Zoë Li\r\n```\r\n",
        "- Ada Lovelace\n•\tZoë Li",
        "No\tName\tYear\n1.\tAda Lovelace\tfirst\n2.\tZoë Li\tsecond",
        "Names:\n1. Ada Lovelace\n2.\tZoë Li",
    ],
)
def test_lists_as_people_make_them(text):
    assert read_names(text.encode()) == ["Ada Lovelace", "Zoë Li"]


def test_a_name_may_have_a_comma_or_a_nickname():
    names = ["Lovelace, Ada", "Li,Zoë", '"Ace" Jones']
    assert read_names('Lovelace, Ada\n"Li,Zoë"\n"""Ace"" Jones"'.encode()) == names


def test_a_name_may_look_a_little_like_markup():
    names = ["1. FC Köln", "*NSYNC", "-273", "🦊"]
    assert read_names("\n".join(names).encode()) == names


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no names"),
        (b"Name\n", "no names"),
        (b"Ada\nBob\n\nADA", "lines 1 and 4"),
        (b"1,Ada\n2,Bob", "line 1 has several columns"),
        (b"Ada, Bob, Cy", "several columns"),
        (b"Id,Name\n1,Ada\n2,", "line 3: a name must not be blank"),
        (b'Ada\n"Bob\nCy', "quotes"),
        (b"```\n| Name |\n|---|\n| Ada |\n```", "line 3: .* is not a name"),
        (b"x" * 61, "over 60"),
        ("Zoë".encode("cp1252"), "UTF-8"),
        ("\n".join(map(str, range(2001))).encode(), "2,000 names"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_list_that_is_unclear_is_refused_with_its_cause(data, cause):
    with pytest.raises(UsageError, match=cause):
        read_names(data)
