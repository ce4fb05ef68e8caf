"""Leaving keys and passwords out of source code and data, so that no answer can repeat them."""

import re

from citewell.core.text.parts import Omissions

REMOVED = "[secret]"

_SHORTEST_KEY = 20
_NAME = (
    r"(?:password|passwd|passphrase|pwd|secret|token|totp"
    r"|(?:api|access|account|auth|private|secret|signing|encryption)[-_ ]?key)"
)
_SECRET_NAME = re.compile(rf"{_NAME}$", re.IGNORECASE)
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----"
    r"(?:[^-]|-(?!----))*+-----END [A-Z ]*-----"
)
# The keys of AWS, GitHub, Slack, Google, Stripe and OpenAI have shapes of their own, as JWTs do.
_SHAPED = re.compile(
    r"\b(?:A[KS]IA[A-Z0-9]{16}|gh[pousr]_\w{30,}|github_pat_\w{30,}|xox[abprs]-[\w-]{20,}"
    r"|AIza[\w-]{35}|[sr]k_live_\w{16,}|sk-[\w-]{32,}|eyJ[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]+)"
)
_ASSIGNED = re.compile(
    rf"""({_NAME}["'\]]{{0,2}}(?: ?: ?\w+)? *(?:[:=]|:=|=>|<-) *["'])"""
    r"""[^"'\s]{4,}(?=["'])"""
    rf"""|((?:(?-i:(?=[A-Z_]{{1,20}}=))|(?<=[;"'])){_NAME}=)[^\s"';$(){{}}]{{4,}}+(?!\()"""
    r"|(://[^\s/:@]{1,100}:)[^\s/@]{1,200}(?=@)",
    re.IGNORECASE,
)


def without_secrets(text: str, omissions: Omissions, name: str = "") -> str:
    """Replace keys and passwords with "[secret]". `name` is the text's field, if it has one."""
    if text and _SECRET_NAME.search(name):
        return _reported(text, REMOVED, omissions)
    if len(text) < _SHORTEST_KEY and "=" not in text and ":" not in text:
        return text  # Most values in a file of data.
    kept = _SHAPED.sub(REMOVED, without_private_keys(text, omissions))
    kept = _ASSIGNED.sub(lambda found: f"{found[found.lastindex or 0]}{REMOVED}", kept)
    return _reported(text, kept, omissions)


def without_private_keys(text: str, omissions: Omissions) -> str:
    return _reported(text, _PRIVATE_KEY.sub(REMOVED, text), omissions)


def _reported(text: str, kept: str, omissions: Omissions) -> str:
    if kept != text:
        omissions.add("keys and passwords")
    return kept
