from bayesquiz.spreadsheets import delimited


def text_rows(data, headings, encoding):
    return delimited.text_rows(delimited.text_of(data, encoding), headings)
