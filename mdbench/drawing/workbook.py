"""Tables as the sheets of an Excel workbook."""

import io
from collections.abc import Mapping

import pandas as pd


def workbook(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            # Left to itself, the library would turn some names into formulas and links.
            sheet.add_write_handler(str, type(sheet).write_string)
            sheet.write_row(0, 0, table.columns, bold)
            cells = table.astype(object).where(table.notna(), None).to_numpy().tolist()
            for row, values in enumerate(cells, start=1):
                # `write_row` would drop the rest of a row after a text too long for its cell.
                for column, cell in enumerate(values):
                    sheet.write(row, column, cell)
            sheet.freeze_panes(1, 0)
            sheet.autofit()
    return content.getvalue()
