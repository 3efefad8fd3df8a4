"""The table on which the models in format_1 and format_2 were fitted, by 0.1.0 and 0.2.0.

Each file holds a dict of models, and a dict of what each of them gave for this table.
"""

import numpy as np
import pandas as pd


def table():
    """Every kind of column, with gaps; classes; and numbers."""
    i = np.arange(120)
    X = pd.DataFrame(
        {
            "length": i * 37 % 101 / 10,
            "town": np.array(list("abcde"))[i * 7 % 11 % 5],
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(i * 13 % 53, "D"),
            "size": pd.Categorical.from_codes(i % 7 % 3, ["S", "M", "L"], ordered=True),
            "flag": i % 4 == 1,
        }
    )
    mass = X.length + 4 * X.town.isin(["a", "d"]) + i * 13 % 53 / 9 + 2 * (i % 7 % 3) + 3 * X.flag
    X = X.assign(length=X.length.mask(i % 9 == 0), town=X.town.mask(i % 10 == 3))
    return X, pd.cut(mass, 3, labels=["low", "mid", "high"]).astype(str), mass
