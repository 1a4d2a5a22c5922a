"""Units of length. Whatever a source or a user gives is turned into centimetres."""

CM_PER_UNIT = {"cm": 1.0, "mm": 0.1, "in": 2.54}
