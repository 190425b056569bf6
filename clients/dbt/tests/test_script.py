import pytest

from dbt.adapters.lakehouse.script import split_script


@pytest.mark.parametrize(
    "statement",
    [
        "select ';', 'it''s;', \"a;\"\"b\"",
        r"select '\', E'\';', date'\'",
        "select $$;$$, $a$ $$; $a$, $1, a$b$",
        "select 1 -- it's; no end\n",
        "select /* a /* ; */ it's; */ 1",
    ],
)
def test_only_a_bare_semicolon_ends_a_statement(statement):
    assert split_script(f"{statement};{statement}; ; -- done") == [statement, statement]


def test_comments_alone_are_no_statement_unless_they_never_close():
    assert split_script("/* a */ -- b") == []
    assert split_script("select 1;/* a; ") == ["select 1", "/* a; "]
