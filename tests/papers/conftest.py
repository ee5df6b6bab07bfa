import json

import numpy as np
import pytest

TURN = np.linspace(0, 2 * np.pi, 17)
FORMS = {
    "ring": [np.column_stack([np.cos(TURN), np.sin(TURN)]) * 50 + 50],
    "cross": [[(0, 50), (100, 50)], [(50, 0), (50, 100)]],
    "tent": [[(0, 100), (50, 0), (100, 100)], [(0, 100), (100, 100)], [(50, 0), (50, 100)]],
}


@pytest.fixture(scope="session")
def forms():
    return {word: [np.array(line, float) for line in lines] for word, lines in FORMS.items()}


@pytest.fixture(scope="session")
def quickdraw(tmp_path_factory, forms):
    """A folder in the form of Google's simplified ndjson, with 30 shaky drawings of each form."""
    folder, rng = tmp_path_factory.mktemp("quickdraw"), np.random.default_rng(0)
    for word, lines in forms.items():
        drawings = [
            [(2 * line + rng.normal(0, 3, line.shape)).T.tolist() for line in lines] for _ in range(30)
        ]
        rows = [json.dumps({"word": word, "drawing": drawing}) for drawing in drawings]
        (folder / f"{word}.ndjson").write_text("\n".join(rows))
    return folder
