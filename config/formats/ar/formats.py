"""Django has no Arabic format for a date with a time, and its separators are not the browsers'."""

DATETIME_FORMAT = "j F Y\N{ARABIC COMMA} g:i A"
DATE_FORMAT = "j F Y"
DECIMAL_SEPARATOR = "."
THOUSAND_SEPARATOR = ","
NUMBER_GROUPING = 3
