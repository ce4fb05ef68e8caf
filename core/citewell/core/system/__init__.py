"""Living on this computer: folders, settings, threads and native libraries."""
