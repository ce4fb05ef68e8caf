"""Changing a calculation beneath its answer."""

import pytest
from PySide6.QtWidgets import QComboBox

from tests.fakes.tables import BANK

pytestmark = pytest.mark.usefixtures("no_child_parser")


@pytest.fixture(autouse=True)
def bank(user):
    user.add("bank.csv", "\n".join(BANK).replace("|", ","))


def choose(user, name, text):
    box = [each for each in user.visible(QComboBox) if each.accessibleName() == name][-1]
    assert box.isEditable() or box.findText(text) >= 0
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())
    user.settle()


def test_the_operation_the_column_and_the_filters_can_be_changed(user):
    user.ask("How much did I spend in January?")
    assert (user.sees("1,005.30"), user.sees("SELECT")) == (True, False)
    user.click("Change the calculation")
    choose(user, "Value", "2026-02")
    assert user.sees("Money out, February 2026: 108.10")
    user.click("Add a filter")
    choose(user, "Column to test", "Category")
    choose(user, "Test", "is not")
    choose(user, "Value", "Fuel")
    assert (user.sees("not Fuel: 60.10"), user.sees("1 row went into it")) == (True, True)
    choose(user, "Column", "Payee")
    assert (user.sees("Payee is a label, so it has no total"), user.sees("60.10")) == (True, False)
    choose(user, "Operation", "Different values")
    assert user.sees("not Fuel: 2")


def test_when_it_is_unsure_the_form_is_open_and_no_figure_is_shown_until_it_is_asked_for(user):
    user.ask("How much did I spend on treats in January?")
    assert (user.sees("Total of Money out where"), user.sees("1,005.30")) == (True, False)
    user.click("Calculate")
    assert user.sees("Money out, January 2026: 1,005.30")


def test_a_role_can_be_corrected(user):
    user.ask("What was my balance in January?")
    user.click("Change the calculation")
    user.click("Columns' roles")
    choose(user, "Role of Balance", "rate")
    assert user.offers("Undo role")
