"""What the product refuses, set above what users bring. docs/limits.md lists them."""

ROWS = 5_000_000
FEATURES = 5_000
CELLS = 100_000_000
EXACT_CELLS = 2_000_000
TABLE_BYTES = 1_000_000_000
UPDATES = 100_000_000
FRAMES = 20_000
PLAYGROUND_POINTS = 5_000
PLAYGROUND_REQUEST = 1_000_000  # bytes
SOURCE_BYTES = 1_000_000  # of a file to check
SUBMISSIONS = 5_000
CHECK_SECONDS, CODE_SECONDS = 30, 120  # for one file: on the probes, and on the user's own data
CHECK_BYTES = 2_000_000_000
SIDE_PIXELS = (160, 4096)

# Together these keep every weight, score and squared norm inside float64.
MAGNITUDE = 1e100
ETA = (1e-30, 1e30)

DEFAULT_UPDATES = 100_000
DEFAULT_CELLS_VISITED = 10_000_000_000
