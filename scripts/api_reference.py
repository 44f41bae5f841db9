#!/usr/bin/python3
"""Writes docs/api.md from the /// comments of the public headers. Fails if a public name has none.

Declarations that follow one another without an empty line share the comment before the first.
"""

import argparse
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from clang.cindex import AccessSpecifier, Cursor, CursorKind, Index

ROOT = Path(__file__).resolve().parent.parent
HEADERS = ROOT / "include" / "tenslet"
PAGE = ROOT / "docs" / "api.md"
INTRODUCTION = """# API reference

Every public name, by header. `<tenslet/tenslet.hpp>` includes all but `<tenslet/onnx.hpp>`.
`scripts/api_reference.py` generates this page from the headers' comments, so edit those.
"""
# Version 16 of the bindings lacks this kind, which its library gives.
CONCEPT = CursorKind(604)
CLASSES = {CursorKind.CLASS_DECL, CursorKind.STRUCT_DECL, CursorKind.CLASS_TEMPLATE}
FUNCTIONS = {
    CursorKind.FUNCTION_DECL,
    CursorKind.FUNCTION_TEMPLATE,
    CursorKind.CXX_METHOD,
    CursorKind.CONSTRUCTOR,
    CursorKind.CONVERSION_FUNCTION,
}
NO_ENTRY = {
    CursorKind.TEMPLATE_TYPE_PARAMETER,
    CursorKind.TEMPLATE_NON_TYPE_PARAMETER,
    CursorKind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION,
    CursorKind.CXX_ACCESS_SPEC_DECL,
    CursorKind.FRIEND_DECL,
}


@cache
def lines_of(path: str) -> list[str]:
    return Path(path).read_text().splitlines()


def source_of(cursor: Cursor) -> str:
    return "\n".join(
        lines_of(cursor.location.file.name)[cursor.extent.start.line - 1 : cursor.extent.end.line]
    )


def comment_of(cursor: Cursor) -> list[str]:
    lines = lines_of(cursor.location.file.name)[: cursor.extent.start.line - 1]
    comment: list[str] = []
    while lines[-1].lstrip().startswith("///"):
        comment.insert(0, lines.pop())
    return comment


def follows_empty_line(cursor: Cursor) -> bool:
    return not lines_of(cursor.location.file.name)[cursor.extent.start.line - 2 - len(comment_of(cursor))]


def is_shown(cursor: Cursor) -> bool:
    """Leaves out forward declarations, the library's own ways in, and the overloads that catch slips."""
    if not cursor.kind.is_declaration() or cursor.kind in NO_ENTRY:
        return False
    if cursor.kind in CLASSES and not cursor.is_definition():
        return False
    is_internal = "library's own use" in "".join(comment_of(cursor))
    is_slip = cursor.kind in FUNCTIONS and "is_right<" in source_of(cursor)
    return not (
        is_internal
        or is_slip
        or cursor.access_specifier in (AccessSpecifier.PRIVATE, AccessSpecifier.PROTECTED)
    )


def synopsis(cursor: Cursor) -> str:
    """The declaration as the header has it, without function bodies and private members."""
    code = source_of(cursor)
    if cursor.kind in FUNCTIONS:
        signature = re.split(r"(?<=[)\w])\s+[{:](?=[\s}])", code, maxsplit=1)[0]
        return signature.removesuffix(";") + ";"
    if cursor.kind not in CLASSES or "\n" not in code:
        return code
    members = [
        "\n".join([*comment_of(each), synopsis(each)]) for each in cursor.get_children() if is_shown(each)
    ]
    indent = " " * (cursor.extent.start.column - 1)
    head = code[: code.index("{\n") + 1]
    if re.search(r"\bclass \w+( :.*)? \{$", head):
        head += f"\n{indent}public:"
    return "\n".join([head, *dict.fromkeys(members), indent + "};"])


def declarations(scope: Cursor) -> Iterator[Cursor]:
    for cursor in scope.get_children():
        if cursor.kind == CursorKind.NAMESPACE:
            if cursor.spelling in ("tenslet", "like"):
                yield from declarations(cursor)
        elif scope.kind == CursorKind.NAMESPACE and is_shown(cursor):
            yield cursor


def section(path: str, cursors: list[Cursor]) -> str:
    groups: list[list[Cursor]] = []
    for cursor in cursors:
        if not groups or comment_of(cursor) or follows_empty_line(cursor):
            if not comment_of(cursor):
                sys.exit(
                    f"{path}:{cursor.location.line}: the public name {cursor.spelling} has no /// comment"
                )
            groups.append([])
        groups[-1].append(cursor)

    text = f"\n## {Path(path).relative_to(HEADERS)}\n\n```cpp\n"
    for group in groups:
        scope = group[0].semantic_parent.spelling
        code = "\n".join([*comment_of(group[0]), *map(synopsis, group)])
        text += (
            code if scope == "tenslet" else f"namespace {scope} {{\n{textwrap.indent(code, '  ')}\n}}"
        ) + "\n\n"
    return text.rstrip() + "\n```\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--check", action="store_true", help="fail if the page is out of date, and leave it alone"
    )
    asked = parser.parse_args()

    resources = subprocess.check_output(["clang-16", "-print-resource-dir"], text=True).strip()
    flags = [
        "-xc++-header",
        "-std=c++20",
        "-DTENSLET_COMPILED",
        f"-I{HEADERS.parent}",
        f"-resource-dir={resources}",
        "-includetenslet/onnx.hpp",
    ]
    unit = Index.create().parse(str(HEADERS / "tenslet.hpp"), flags)
    if unit.diagnostics:
        sys.exit("\n".join(map(str, unit.diagnostics)))

    by_header: dict[str, list[Cursor]] = {}
    for cursor in declarations(unit.cursor):
        by_header.setdefault(cursor.location.file.name, []).append(cursor)
    page = INTRODUCTION + "".join(section(path, by_header[path]) for path in sorted(by_header))
    if not asked.check:
        PAGE.write_text(page)
    elif PAGE.read_text() != page:
        sys.exit(f"{PAGE} is out of date: run scripts/api_reference.py")


if __name__ == "__main__":
    main()
