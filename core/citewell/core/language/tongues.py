"""The former name of `language_detection`."""

from citewell.core.language.language_detection import is_foreign as is_foreign
from citewell.core.language.language_detection import is_mostly_foreign as is_mostly_foreign
