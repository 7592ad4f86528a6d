"""Where uploads are kept: a folder that every process of a site shares."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage

from arena.base import whole_files


class Uploads(FileSystemStorage):
    """Saving replaces a file at one stroke, so no reader and no crash can meet half of one."""

    def __init__(self) -> None:
        super().__init__(allow_overwrite=True)

    def _save(self, name: str, content: "File[Any]") -> str:
        path = Path(self.path(name))
        if not path.parent.is_dir():
            path.parent.mkdir(parents=True, exist_ok=True)
            whole_files.sync_folder(path.parent.parent)
        with whole_files.writing(path) as file:
            file.writelines(content.chunks())
        return name

    def names(self, folder: str = "") -> Iterator[str]:
        """Of every file that has been saved."""
        if not self.exists(folder):
            return
        folders, files = self.listdir(folder)
        for name in sorted(files):
            if not name.endswith(whole_files.UNFINISHED):
                yield folder + name
        for name in sorted(folders):
            yield from self.names(f"{folder}{name}/")


uploads = Uploads()
