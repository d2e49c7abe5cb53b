"""Errors that a user can mend. Each message names the cause, the place and the remedy."""


class MegaBrainError(Exception):
    """A failure that is shown as its message alone, with no traceback."""


class UsageError(MegaBrainError, ValueError):
    """An argument is wrong."""


class ConfigError(MegaBrainError):
    """A config file is wrong. The message holds one line for each fault."""


class NewerFormatError(MegaBrainError):
    """Stored data comes from a later release."""


def require_format(place: object, found: int, supported: int) -> None:
    """Refuse stored data whose format version is later than this release knows."""
    if found > supported:
        raise NewerFormatError(
            f"{place} has format version {found}, but this release reads up to version {supported}. "
            "Upgrade Mega Brain; nothing was changed."
        )
