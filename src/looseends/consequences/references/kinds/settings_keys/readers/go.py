"""Go structs, with the tags of the common decoders and environment loaders."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from looseends.consequences.files.document import Document
from looseends.consequences.references.kinds.settings_keys.readers.syntax import line, members, nodes_of, text
from looseends.consequences.references.kinds.settings_keys.tables import Field, Style, Table, typed

_TAG = re.compile(r'([\w-]+):"([^"]*)"')
_SETTINGS_TAGS = ("yaml", "toml", "mapstructure", "koanf", "ini", "hcl", "cfg", "fig", "config")
_VARIABLE_TAGS = ("env", "envconfig")


def tables(document: Document) -> Iterator[Table]:
    for node in nodes_of(document, "type_spec", "var_spec"):
        declared = node.child_by_field_name("type")
        if declared and declared.type == "struct_type":
            yield from _struct(text(node, "name"), declared)


def _struct(name: str, struct: Node) -> Iterator[Table]:
    table = Table(name, [])
    for node in members(members(struct)[0]):
        tags = dict(_TAG.findall(text(node, "tag")))
        table.is_loaded |= any(tag in tags for tag in (*_SETTINGS_TAGS, *_VARIABLE_TAGS))
        annotation = text(node, "type")
        if inner := _anonymous(node.child_by_field_name("type")):
            place = f"{name}.{text(node, 'name')}"
            yield from _struct(place, inner)
            is_map = annotation.startswith("map[")
            table.fields += (one._replace(holds=[place], is_map=is_map) for one in _fields(node, tags, ""))
        else:
            table.fields += _fields(node, tags, annotation)
    yield table


def _anonymous(node: Node | None) -> Node | None:
    """Return the struct that is written out in a type such as `[]*struct{...}`."""
    while node and node.type != "struct_type":
        node = next(reversed(members(node)), None)
    return node


def _fields(node: Node, tags: dict[str, str], annotation: str) -> Iterator[Field]:
    name = text(node, "name")
    given = [tags[tag].split(",") for tag in (*_SETTINGS_TAGS, "json") if tag in tags]
    keys = dict.fromkeys(key for key, *_ in given if key)
    is_flat = any(option in ("inline", "squash") for _, *options in given for option in options)
    if is_flat or not (name or keys):
        yield typed("", line(node), Style.INHERITED, annotation)
        return
    variables = [tags[tag].partition(",")[0] for tag in _VARIABLE_TAGS if tag in tags]
    variables += [tags[tag].strip("_") for tag in ("envPrefix", "env-prefix") if tag in tags]
    yield from (typed(key, line(node), Style.EXACT, annotation) for key in keys if key != "-")
    yield from (typed(one, line(node), Style.VARIABLE, annotation) for one in variables if one.strip("-"))
    if name[:1].isupper() and not keys and not any(variables):
        yield typed(name, line(node), Style.LOOSE, annotation)
