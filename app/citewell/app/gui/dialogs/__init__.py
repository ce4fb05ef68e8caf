"""The dialogs that menus and pages open."""
