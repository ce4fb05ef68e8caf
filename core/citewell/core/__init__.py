"""Everything Citewell can do, with no interface. See docs/architecture.md."""

from citewell.core.system.native import allow_two_openmps

allow_two_openmps()
