"""Every sentence about a run is a claim, and these tests check each one that is said.

`oracle` works a run out again, with none of the package's arithmetic. `checks` says when each
sentence of the catalogue is true. `test_sweep` makes the package talk, and listens.
"""
