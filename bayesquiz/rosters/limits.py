from bayesquiz.spreadsheets.limits import MAX_FIELD, check_bytes, check_size  # noqa: F401
