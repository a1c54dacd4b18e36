"""One match: its rules' state, its journal, its clocks and its replay."""
