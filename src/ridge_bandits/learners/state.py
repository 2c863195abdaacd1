"""What a learner, or a part of one, consists of, under names that files can rely on."""

from typing import Any, ClassVar

import ridge_bandits

_MARK = "ridge_bandits:"  # keeps our names apart from a user's attributes, in a pickle
KINDS: dict[str, type["Stateful"]] = {}


class Stateful:
    """`STATE` maps each name in a file to the attribute that holds it. Attributes may be renamed; the names
    in a file, and a built-in class's `kind`, may not.
    """

    STATE: ClassVar[dict[str, str]] = {}

    def __init_subclass__(cls, kind: str | None = None, **options: Any) -> None:
        super().__init_subclass__(**options)
        if kind is not None:
            KINDS[kind] = cls

    def __getstate__(self) -> dict[str, Any]:
        names = {attribute: _MARK + name for name, attribute in self.STATE.items()}
        return {names.get(attribute, attribute): value for attribute, value in vars(self).items()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        attributes = {_MARK + name: attribute for name, attribute in self.STATE.items()}
        vars(self).update({attributes.get(name, name): value for name, value in state.items()})


def named(kind: str) -> Any:
    """A built-in class or a public name, wherever its code now lives."""
    if kind in KINDS:
        return KINDS[kind]
    return getattr(ridge_bandits, kind)  # importing a learner registers its parts too
