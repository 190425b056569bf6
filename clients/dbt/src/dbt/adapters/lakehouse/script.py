"""Cuts a script into the statements that the lake takes one at a time."""

import re

_TOKEN = re.compile(
    r"""
    (?P<skipped> \s+ | --[^\r\n]* )
    | [eE]' (?: [^'\\] | \\. | '' )* '
    | '[^']*' | "[^"]*"
    | (?P<tag> \$ (?: [^\W\d]\w* )? \$ ) .*? (?P=tag)
    | \w[\w$]* | /\* | .
    """,
    re.VERBOSE | re.DOTALL,
)
_COMMENT_MARK = re.compile(r"/\*|\*/")


def split_script(script: str) -> list[str]:
    """A part that holds only comments is left out. Text that never closes is kept, for the lake to refuse."""
    statements = []
    start = position = 0
    holds_sql = False
    while token := _TOKEN.match(script, position):
        position = token.end()
        if token[0] == ";":
            if holds_sql:
                statements.append(script[start : token.start()])
            start, holds_sql = position, False
        elif token[0] == "/*":
            end = _comment_end(script, position)
            holds_sql |= end is None
            position = end or len(script)
        elif not token["skipped"]:
            holds_sql = True
    return [*statements, script[start:]] if holds_sql else statements


def _comment_end(script: str, position: int) -> int | None:
    """Comments nest."""
    depth = 1
    for mark in _COMMENT_MARK.finditer(script, position):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    return None
