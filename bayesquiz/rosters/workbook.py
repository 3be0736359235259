from bayesquiz.spreadsheets.workbook import is_workbook, sheet_values  # noqa: F401
