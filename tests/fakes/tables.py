"""Tables made from lines of text, with no file or knowledge base."""

from citewell.core.tables import assembly
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.table import Row, Table

BANK = (
    "Date|Payee|Category|Amount|Balance",
    "2026-01-02|Employer|Pay|2000.00|2500.00",
    "2026-01-05|Landlord|Rent|-900.00|1600.00",
    "2026-01-20|GROCER|Food|-105.30|1494.70",
    "2026-02-02|Employer|Pay|2000.00|3494.70",
    "2026-02-11|Grocer|Food|-60.10|3434.60",
    "2026-02-11|Total Energies|Fuel|-48.00|3386.60",
    "2026-03-09|Grocer|Food|-20.00|3366.60",
    "2026-04-01|Landlord|Rent|-900.00|2466.60",
)
ORDERS = (
    "Order|Date|Customer|Product|Qty|Unit price|Paid",
    "1001|2025-12-30|Ash|Kettle|2|£20|Yes",
    "1001|2025-12-30|Ash|Lamp|1|£35|Yes",
    "1002|2026-01-07|Birch|Kettle|5|£20|No",
    "1003|2026-02-14|Ash|Lamp|3|£30|",
    "1004|2026-02-20|Cedar|Kettle|1|£22|yes",
)
STOCK = (
    "Date|Item|Stock",
    "2026-01-31|Bolts|40",
    "2026-01-31|Nuts|15",
    "2026-02-28|Bolts|25",
    "2026-02-28|Nuts|60",
)
TRIP = ("Day|What|Cost|Currency", "1 May|Taxi|12|EUR", "2 May|Hotel|90|EUR", "3 May|Taxi|1500|JPY")
METER = ("Date|Reading", "2026-01-01|5000", "2026-02-01|5310", "2026-03-01|5590", "2026-04-01|5800")


def table(*lines, scale="", name="a.csv"):
    header, *cells = (tuple(line.split("|")) for line in lines)
    block = assembly.Block(header, (), [], [Row(1, each, (), 0, 0) for each in cells])
    rows, notices = assembly.marked_rows(block)
    return Table(header, rows, scale=scale, notices=notices, documents=((hash(name), name),))


def dataset(*lines, name="a.csv", **corrections):
    return Dataset(table(*lines, name=name), corrections)
