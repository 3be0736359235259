"""Work out which column holds what: from its heading, or else from its values."""

from collections.abc import Callable
from itertools import islice, zip_longest

from bayesquiz.rosters.cells import has_digit, is_id, is_login, is_name, split_entry
from bayesquiz.rosters.headings import FAMILY_NAME_PART, VAGUE_ID, find_header, meaning_of, strength
from bayesquiz.rosters.model import NAME_ROLES, ROLES, Layout
from bayesquiz.spreadsheets.cells import Grid, fold, is_comment, words

Column = list[str]

_SAMPLE_ROWS = 100
_MAX_TITLE_ROWS = 5


def guess_layout(grid: list[list[str]]) -> Layout:
    """Never fails: when nothing is recognised, every role is ""."""
    width = max(map(len, grid), default=0)
    header_row = find_header(grid)
    if header_row is None:
        return _without_headings(grid, width)
    header = grid[header_row] + [""] * (width - len(grid[header_row]))
    columns = _sample(grid[header_row + 1 :], width)
    meanings = [meaning_of(heading) for heading in header]
    roles, settled = _from_headings(meanings, columns)
    _settle_ids(roles, meanings, header, columns)
    _settle_names(roles, meanings, columns)
    guessed = _fill_from_contents(roles, header, columns)
    filled = {role for role, column in zip(roles, columns, strict=True) if any(column)}
    half_named = "name" not in filled and ("given_name" in filled) != ("family_name" in filled)
    skips_rows = strength(header) == 1 and any(map(any, grid[:header_row]))
    doubts = (not settled, guessed, half_named, skips_rows, not filled - {"", "section"})
    return Layout(header_row, tuple(roles), not any(doubts))


def _sample(rows: Grid, width: int) -> list[Column]:
    filled = (row for row in rows if any(row) and not is_comment(row))
    columns = zip_longest(*islice(filled, _SAMPLE_ROWS), fillvalue="")
    found = [list(column) for column in columns]
    return found + [[] for _ in range(width - len(found))]


def _from_headings(meanings: list[str], columns: list[Column]) -> tuple[list[str], bool]:
    """Give each role to the first filled column that claims it, and say if that left no doubt."""
    roles = [""] * len(meanings)
    settled = True
    for role in filter(None, ROLES):
        claims = [index for index, meaning in enumerate(meanings) if meaning == role]
        filled = [index for index in claims if any(columns[index])]
        if role == "name":  # "Student" may head numbers or addresses
            filled = [i for i in filled if _holds_names(columns[i])] or filled
        if claims:
            roles[(filled or claims)[0]] = role
        settled &= len({tuple(columns[index]) for index in filled}) < 2
    for index, role in enumerate(roles):
        if role == "email" and any(columns[index]):
            settled &= any("@" in cell for cell in columns[index])
        elif role in NAME_ROLES and any(columns[index]):
            settled &= _holds_names(columns[index])
    return roles, settled


def _settle_ids(
    roles: list[str], meanings: list[str], header: list[str], columns: list[Column]
) -> None:
    from_canvas = any("sis" in words(heading) for heading in header) or any(
        fold(cell) == "pointspossible" for column in columns[:2] for cell in column[:3]
    )
    vague = {
        index: fold(header[index])
        for index, meaning in enumerate(meanings)
        if meaning == VAGUE_ID or (fold(header[index]) == "student" and not roles[index])
    }
    # In R/exams, "registration" is the student's number and "id" the login.
    for index in sorted(vague, key=lambda i: (vague[i] != "registration", vague[i] != "id")):
        column, is_plain_id = columns[index], vague[index] == "id"
        is_numbered = vague[index] in ("student", "registration") and _mostly(str.isdecimal, column)
        if is_plain_id and from_canvas:
            role = "canvas_id"
        elif "student_id" not in roles and (is_plain_id or is_numbered or _holds_ids(column)):
            role = "student_id"
        else:  # perhaps only a row number
            role = "login" if vague[index] != "registration" and _mostly(is_login, column) else ""
        if role not in roles and (is_plain_id or _is_varied(column)):
            roles[index] = role


def _settle_names(roles: list[str], meanings: list[str], columns: list[Column]) -> None:
    """Beside "Vorname", "Name" is the family name; beside "Apellidos", "Nombre" is the given."""
    halves = [half for half in ("given_name", "family_name") if half in roles]
    if "name" in roles and len(halves) == 1:
        name, half = roles.index("name"), roles.index(halves[0])
        pairs = list(zip(columns[half], columns[name], strict=True))
        repeats = sum(bool(part) and set(words(part)) < set(words(whole)) for part, whole in pairs)
        if repeats * 2 <= len(pairs):
            roles[name] = "family_name" if halves == ["given_name"] else "given_name"
    if "family_name" in roles:
        for index, meaning in enumerate(meanings):
            if meaning == FAMILY_NAME_PART:
                roles[index] = "family_name"


def _fill_from_contents(roles: list[str], header: list[str], columns: list[Column]) -> bool:
    """Look under unknown headings for a missing name or address; say whether one was found."""
    before = roles.copy()
    unknown = [index for index, role in enumerate(roles) if not role]
    for index, role in zip(
        unknown, _roles_of_table([columns[index] for index in unknown]), strict=True
    ):
        if (role == "email" and role not in before) or (
            role in NAME_ROLES and not set(NAME_ROLES) & set(before)
        ):
            roles[index] = role
    # An unknown heading over numbers like IDs is worth a look, though too weak to act on.
    overlooked = "student_id" not in roles and any(
        not roles[index] and not has_digit(header[index]) and _could_be_ids(columns[index])
        for index in unknown
    )
    return roles != before or overlooked


def _could_be_ids(column: Column) -> bool:
    return _is_varied(column) and _mostly(lambda c: is_id(c) and len(c) < 10, column)


def _without_headings(grid: Grid, width: int) -> Layout:
    columns = _sample(grid, width)
    used = [index for index, column in enumerate(columns) if any(column)]
    if len(used) != 1:
        roles = _roles_of_table(columns)
        return Layout(_unknown_header(grid, roles), tuple(roles), sure=False)
    role = _role_of_list(columns[used[0]])
    title = _title(grid, used[0]) if role else None
    evident = role == "email" or (role == "name" and _holds_full_names(columns[used[0]]))
    roles = [role if index == used[0] else "" for index in range(width)]
    return Layout(title, tuple(roles), sure=evident and title is None)


def _unknown_header(grid: Grid, roles: list[str]) -> int | None:
    """Find headings in an unknown language, or a title: top rows with no address or number."""
    keys = [index for index, role in enumerate(roles) if role in ("email", "student_id")]
    last = None
    for index, row in enumerate(grid[:_MAX_TITLE_ROWS]):
        if is_comment(row):
            last = index
            continue
        cells = [row[key] for key in keys if key < len(row)]
        if any("@" in cell or has_digit(cell) for cell in cells):
            break
        if cells and all(cells):
            return index
        if sum(map(bool, row)) == 1 and sum(map(bool, roles)) > 1 and _is_title("".join(row)):
            last = index
    return last


def _title(grid: Grid, column: int) -> int | None:
    """Find the last line of a title above a plain list."""
    lines = [row[column] if column < len(row) else "" for row in grid[:_SAMPLE_ROWS]]
    if _mostly(_is_title, lines[1:]):
        return None
    last = None
    for index, line in enumerate(lines[:_MAX_TITLE_ROWS]):
        if line and not _is_title(line):
            break
        last = index if line else last
    return last


def _is_title(line: str) -> bool:
    entry = split_entry(line)
    if entry.email or is_login(line) or not entry.name:
        return False
    return (
        line.endswith(":")
        or line.startswith("#")
        or has_digit(entry.name)
        or bool({"roster", "list", "class", "students", "course", "term"} & set(words(line)))
    )


def _mostly(test: Callable[[str], object], column: Column) -> bool:
    values = [cell for cell in column if cell]
    return sum(bool(test(value)) for value in values) * 2 > len(values)


def _is_varied(column: Column) -> bool:
    """People differ from row to row; courses, tutors and grades repeat."""
    values = [cell for cell in column if cell]
    return len(set(values)) * 2 > len(values)


def _holds_emails(column: Column) -> bool:
    return _mostly(lambda cell: "@" in cell and not split_entry(cell).name, column)


def _holds_ids(column: Column) -> bool:
    return _mostly(lambda cell: is_id(cell) or is_id(cell.removesuffix(".0")), column)


def _holds_names(column: Column) -> bool:
    return _mostly(lambda cell: is_name(split_entry(cell).name), column)


def _holds_full_names(column: Column) -> bool:
    return _holds_names(column) and _mostly(lambda cell: " " in split_entry(cell).name, column)


def _role_of_list(column: Column) -> str:
    """The role of a file's only column."""
    if _holds_emails(column) and not any(" " in cell and is_name(cell) for cell in column):
        return "email"
    if _holds_ids(column):
        return "student_id"
    if _mostly(lambda cell: is_login(cell) and (has_digit(cell) or "." in cell), column):
        return "login"
    # The name role also finds the address in a list that mixes names and addresses.
    return "name" if _mostly(lambda c: "@" in c or is_name(split_entry(c).name), column) else ""


def _roles_of_table(columns: list[Column]) -> list[str]:
    roles = [""] * len(columns)
    names = []
    for index, column in enumerate(columns):
        if role := _key_role(column):
            roles[index] = "" if role in roles or not _is_varied(column) else role
        elif _holds_names(column) and _is_varied(column):
            names.append(index)
    if names and _holds_full_names(columns[names[0]]):
        roles[names[0]] = "name"
    elif len(names) > 1 and names[1] == names[0] + 1:
        emails = columns[roles.index("email")] if "email" in roles else []
        given, family = names[:2]
        hint = _leads(columns[family], emails) - _leads(columns[given], emails)
        if hint > 0 or (hint == 0 and _is_sorted(columns[given])):
            given, family = family, given
        roles[given], roles[family] = "given_name", "family_name"
    elif names and {"email", "student_id"} & set(roles):
        roles[names[0]] = "name"
    # Lower-case words or numbers with no name or address beside them could be anything.
    return roles if set(roles) - {"", "login", "student_id"} else [""] * len(columns)


def _key_role(column: Column) -> str:
    if _holds_emails(column):
        return "email"
    if _holds_ids(column):
        return "student_id"
    return "login" if _mostly(is_login, column) else ""


def _is_sorted(column: Column) -> bool:
    """Class lists tend to be sorted by family name. A very short one may be so by chance."""
    names = [fold(cell) for cell in column if cell]
    return len(names) > 3 and names == sorted(names)


def _leads(names: Column, emails: Column) -> int:
    """Addresses tend to begin with the given name or its initial, and end with the family name."""
    score = 0
    for name, email in zip(map(fold, names), emails, strict=False):
        local = fold(email.partition("@")[0]).rstrip("0123456789")
        if name and local:
            score += (local[0] == name[0]) - (local != name and local.endswith(name))
    return score
