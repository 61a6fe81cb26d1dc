"""An embedding's rows: padding, the blank, the unknown symbols, then the words by frequency."""

BLANK_ROW, FIRST_UNKNOWN_ROW = 1, 2
UNKNOWN_SYMBOLS = 10
FIRST_WORD_ROW = FIRST_UNKNOWN_ROW + UNKNOWN_SYMBOLS
