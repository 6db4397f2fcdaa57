"""The English names of months and weekdays."""

_MONTHS = "january february march april may june july august september october november december"

MONTHS = {spelling: number for number, name in enumerate(_MONTHS.split(), 1) for spelling in (name, name[:3])}
"""From 1, by name and by abbreviation."""
MONTHS["sept"] = 9
MONTH_PATTERN = f"(?:{'|'.join(MONTHS)})"

WEEKDAYS = {"monday": 0, "tuesday": 1, "wednesday": 2, "thursday": 3, "friday": 4, "saturday": 5, "sunday": 6}
SHORT_WEEKDAYS = {name[:3]: number for name, number in WEEKDAYS.items()} | {"tues": 1, "weds": 2, "thur": 3, "thurs": 3}
