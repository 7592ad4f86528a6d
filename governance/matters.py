"""What can be appealed beside outcomes and sanctions. The package that keeps each registers it."""

from typing import ClassVar

from arena.base.hooks import NamedHook
from arena.base.strict import Strict


class Matter(Strict):
    key: ClassVar[str]

    @property
    def title(self) -> str:
        """What follows "An appeal against". Any member may read it."""
        raise NotImplementedError

    @property
    def explanation(self) -> str:
        """For the panel: what each ruling would do."""
        raise NotImplementedError

    @property
    def concerns(self) -> set[int]:
        """The people who had a part in it, and so do not hear it."""
        raise NotImplementedError

    def revise(self, share: int, note: str) -> None:
        """Let this percentage of it stand. It runs once, with the ruling."""
        raise NotImplementedError


APPEAL_KINDS = NamedHook[type[Matter]](lambda kind: kind.key)
