"""Errors that a user can mend. Each message names the cause, the place and the remedy."""

import errno

_REMEDIES = {
    errno.ENOSPC: "Free some space, then try again. What was published stays as it was.",
    errno.ENOMEM: "Run with more memory, or with less in the inbox. What was published stays as it was.",
    errno.EACCES: "Check its permissions, or choose another home with --home.",
    errno.EROFS: "Choose a home that can be written to, with --home.",
    errno.ENOENT: "Check the path.",
}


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


def describe_error(error: BaseException) -> str:
    """Put an error into words for a user. An error of the operating system gets its place and a remedy."""
    if isinstance(error, OSError) and error.errno:
        remedy = _REMEDIES.get(error.errno, "Mend that, then try again.")
        return f"{error.filename or 'A file cannot be used'}: {error.strerror}. {remedy}"
    return str(error) or type(error).__name__
