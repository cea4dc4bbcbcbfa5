"""Views cut down for printing."""

from rea_values import Json

PRINTED_LINES, PRINTED_NODES, PRINTED_LEVELS = 5000, 5000, 64
PRINTED_TABLES, PRINTED_ROWS, PRINTED_ENTRIES = 64, 500, 1000


def cut_xml(view: Json) -> Json:
    nodes, truncated = 1, False

    def cut(element: Json, depth: int) -> Json:
        nonlocal nodes, truncated
        children = []
        for child in element["children"]:
            is_text = isinstance(child, str)
            if nodes >= PRINTED_NODES or (depth >= PRINTED_LEVELS and not is_text):
                truncated = True
                break
            nodes += 1
            children.append(child if is_text else cut(child, depth + 1))
        return element | {"children": children}

    root = cut(view["root"], 1)
    return view | {"root": root, "truncated": truncated}


def cut_list(owner: Json, key: str, limit: int) -> Json:
    return owner | {key: owner[key][:limit], "truncated": len(owner[key]) > limit}


def cut_view(format_name: str, view: Json) -> Json:
    """JSON and key files are always whole."""
    if view is None:
        return None
    if format_name == "text":
        return cut_list(view, "lines", PRINTED_LINES)
    if format_name == "xml":
        return cut_xml(view)
    if format_name == "sqlite":
        kept = list(view["tables"].items())[:PRINTED_TABLES]
        tables = {name: cut_list(table, "rows", PRINTED_ROWS) for name, table in kept}
        return view | {"tables": tables, "tables_truncated": len(view["tables"]) > PRINTED_TABLES}
    if format_name == "zip":
        view = cut_list(view, "entries", PRINTED_ENTRIES)
        view["entries"] = [entry | {"view": cut_view(entry["format"], entry["view"])} for entry in view["entries"]]
    return view
