"""Numbers and arithmetic as text: expression trees, the grammar, parsing and formatting."""
