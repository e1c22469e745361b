"""A scene with every file that it reads, for a worker that shares no file system with the client."""

import hashlib
import json
import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from ._native import Source
from ._scenes import Scene, is_builtin, snapshot_of, source_of
from ._world import World

# What may stand on either side of a whole path, in TOML or in CSV.
EDGE = rb"""[^"',;|\s]"""


@dataclass(frozen=True)
class Parcel:
    """Files lie as they did on the client, below a folder that stands for its root."""

    scene: str
    """A built-in name, or one of the `files`."""
    bodies: int | None
    ignored: list[str]
    digest: str
    """Of the content, wherever it was."""
    files: dict[str, bytes] = field(default_factory=dict)
    folders: frozenset[str] = frozenset()
    """Those too that a path only passes through, on its way to a `..`."""

    @contextmanager
    def unpacked(self) -> Iterator[tuple[Source, Path]]:
        """The scene, whose files last as long as the context, and the folder that they are in."""
        with TemporaryDirectory(prefix="shingle-") as name:
            root = Path(name)
            for folder in self.folders:
                (root / folder).mkdir(parents=True, exist_ok=True)
            for path, content in self.files.items():
                (root / path).write_bytes(content)
            yield source_of(root / self.scene if self.files else self.scene, self.bodies, self.ignored), root


def pack(scene: Scene, imports: list[Path], bodies: int | None, ignored: list[str]) -> Parcel:
    if is_builtin(scene):
        return Parcel(str(scene), bodies, ignored, f"{scene} {bodies}")
    if isinstance(scene, World):
        snapshot = snapshot_of(scene)
        return Parcel("world.shingle", None, ignored, _digest([snapshot]), {"world.shingle": snapshot})
    paths = [path.absolute() for path in (Path(scene), *imports)]
    contents = [path.read_bytes() for path in paths]
    files: dict[str, bytes] = {}
    for path, content in zip(paths, contents, strict=True):
        names_others = path.suffix.lower() not in (".stl", ".obj", ".shingle")
        moved = _with_relative_paths(content, path, paths[1:]) if names_others else content
        if files.setdefault(_place(path), moved) != moved:
            raise ValueError(f"{path} leads through a link to where another import seems to be; name it without ..")
    folders = frozenset(_place(folder) for path in paths for folder in path.parents)
    return Parcel(_place(paths[0]), None, ignored, _digest([*contents, repr(ignored).encode()]), files, folders)


def _digest(contents: list[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(content).digest() for content in contents)).hexdigest()


def _place(path: Path) -> str:
    plain = Path(os.path.normpath(path))
    return posixpath.join("root" + re.sub(r"\W", "", plain.drive), *plain.parts[1:])


def _with_relative_paths(text: bytes, file: Path, imports: list[Path]) -> bytes:
    """An absolute path would lead out of the parcel, so it becomes the way from this file to the copy."""
    ways: dict[bytes, bytes] = {}
    for path in imports:
        way = posixpath.relpath(_place(path), _place(file.parent))
        for spell in (lambda name: json.dumps(name, ensure_ascii=False)[1:-1], str):
            ways |= {os.fsencode(spell(name)): os.fsencode(spell(way)) for name in (str(path), path.as_posix())}
    if not ways:
        return text
    names = b"|".join(map(re.escape, sorted(ways, key=len, reverse=True)))
    return re.sub(b"(?<!%s)(?:%s)(?!%s)" % (EDGE, names, EDGE), lambda found: ways[found[0]], text)
