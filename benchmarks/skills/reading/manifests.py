"""Reads a SKILL.md: front matter in YAML, and then instructions."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import yaml

from arena.base import archives, text
from arena.base.files import read_bytes
from arena.base.refusals import Refusal, refuse_over

FILE_NAME = "skill.md"
MOST_BYTES = 100_000
MOST_SKILLS = 200
MOST_DESCRIPTION = 1024
NAME = re.compile(r"(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*")
FENCE = "---"


@dataclass(frozen=True)
class SkillManifest:
    name: str
    description: str
    # As its front matter gives it, if that does.
    family: str
    family_line: int = field(compare=False)
    front: str
    instructions: str
    # The roles and tasks for which an agent loads it, such as "skeptic" and "citing".
    fits: tuple[str, ...] = ()

    @property
    def source(self) -> str:
        return f"{self.front}\n\n{self.instructions}\n"

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.source.encode()).hexdigest()


def read(content: bytes) -> SkillManifest:
    refuse_over(content, MOST_BYTES)
    lines = text.plain(text.decode(content)).split("\n")
    start = next((n for n, line in enumerate(lines) if line.strip()), 0)
    if lines[start].rstrip() != FENCE:
        raise _fault(start + 1, f"it must start with a line of {FENCE}, and then its front matter")
    end = next((n for n in range(start + 1, len(lines)) if lines[n].rstrip() == FENCE), None)
    if end is None:
        raise _fault(start + 1, f"the front matter is never closed with a line of {FENCE}")
    # Blank lines keep YAML's line numbers the same as the file's.
    keys = _keys(_composed("\n" * (start + 1) + "\n".join(lines[start + 1 : end])), start + 1)
    name, description = (_needed(keys, key, start + 1) for key in ("name", "description"))
    if not NAME.fullmatch(name):
        raise _fault(
            _line(keys["name"]),
            f"the name “{text.shorten(name)}” must be up to 64 small letters, digits and hyphens",
        )
    if len(description) > MOST_DESCRIPTION:
        raise _fault(
            _line(keys["description"]), f"a description has up to {MOST_DESCRIPTION:,} characters"
        )
    if not (instructions := "\n".join(lines[end + 1 :]).strip("\n").rstrip()):
        raise _fault(end + 1, "there are no instructions after the front matter")
    if isinstance(keys.get("metadata"), yaml.MappingNode):
        keys = _keys(keys["metadata"], start + 1) | keys
    family = _needed(keys, "family", start + 1) if "family" in keys else ""
    family_line = _line(keys["family"]) if family else 0
    front = "\n".join(lines[start : end + 1])
    return SkillManifest(name, description, family, family_line, front, instructions, _fits(keys))


def read_upload(content: bytes) -> list[SkillManifest]:
    """One SKILL.md, or a zip archive of a folder of them."""
    if not content.startswith(archives.ARCHIVE + b"\x03\x04"):
        return [read(content)]
    found = archives.files_in(content, "")
    return read_all(
        {p: one for p, one in found.items() if PurePosixPath(p).name.lower() == FILE_NAME}
    )


def read_path(path: Path) -> list[SkillManifest]:
    if not path.is_dir():
        return read_upload(read_bytes(path, archives.MOST_BYTES))
    found = sorted(one for one in path.rglob("*") if one.name.lower() == FILE_NAME)
    return read_all({str(one.relative_to(path)): read_bytes(one, MOST_BYTES) for one in found})


def read_all(files: Mapping[str, bytes]) -> list[SkillManifest]:
    """All or none, with every faulty file named."""
    if not 1 <= len(files) <= MOST_SKILLS:
        raise Refusal(
            "invalid", f"It has {len(files):,} of SKILL.md. Give from 1 to {MOST_SKILLS}."
        )
    found, faults = dict[str, SkillManifest](), []
    for path, content in files.items():
        try:
            one = read(content)
        except Refusal as refusal:
            faults.append(f"{path}: {refusal.message}")
            continue
        if found.setdefault(one.name, one) is not one:
            faults.append(f"{path}: Another file here is also named {one.name}.")
    if faults:
        raise Refusal("faulty-skill", "\n".join(faults))
    return list(found.values())


def _composed(front: str) -> yaml.Node | None:
    """Nodes, and not values: they know their lines, and `no` or `1.10` stays as it was written."""
    try:
        loader = yaml.SafeLoader(front)
        return loader.get_single_node()
    except yaml.reader.ReaderError as error:
        line = front[: error.position].count("\n") + 1
        raise _fault(line, "it holds a character that YAML cannot") from None
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "end of stream" in str(error.problem) else error.problem_mark
        hint = " Put quotes round a value that holds a colon" * ("mapping values" in str(error))
        reason = f"this is not YAML: {error.problem}.{hint}".removesuffix(".")
        raise _fault(mark.line + 1 if mark else 1, reason) from None
    except RecursionError:
        raise _fault(loader.line + 1, "this is nested too deeply") from None
    except (ValueError, OverflowError):
        raise _fault(loader.line + 1, "it has an escape that stands for no character") from None


def _keys(node: yaml.Node | None, line: int) -> dict[str, yaml.Node]:
    if not isinstance(node, yaml.MappingNode):
        raise _fault(line + 1, "the front matter must be lines of “key: value”")
    keys = dict[str, yaml.Node]()
    for key, value in node.value:
        if isinstance(key, yaml.ScalarNode) and keys.setdefault(key.value, value) is not value:
            raise _fault(_line(key), f"“{text.shorten(key.value)}” is given twice")
    return keys


def _needed(keys: Mapping[str, yaml.Node], key: str, line: int) -> str:
    node = keys.get(key)
    if node is None:
        raise _fault(line, f"the front matter has no {key}")
    if not (isinstance(node, yaml.ScalarNode) and text.one_line(node.value)):
        raise _fault(_line(node), f"the {key} must be some text")
    return text.one_line(node.value)


def _fits(keys: Mapping[str, yaml.Node]) -> tuple[str, ...]:
    """As a list, or as words with commas between."""
    node = keys.get("fits")
    nodes = node.value if isinstance(node, yaml.SequenceNode) else [node]
    said = " ".join(one.value for one in nodes if isinstance(one, yaml.ScalarNode))
    return tuple(dict.fromkeys(re.findall(r"[\w-]+", said.casefold())))


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def _fault(line: int, reason: str) -> Refusal:
    return Refusal("faulty-skill", f"Line {line}: {reason}.")
