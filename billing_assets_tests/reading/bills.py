"""Small files for the readers' tests."""

import csv
import io

import openpyxl


def bill(column, values, line, separator=","):
    """A CSV that repeats `line`, once for each of the column's values."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list({**line, column: None}), delimiter=separator)
    writer.writeheader()
    writer.writerows({**line, column: value} for value in values)
    return text.getvalue()


def workbook(hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
