import pytest

from tests.support.golden import extension_for, snapshot_path


@pytest.fixture
def golden(snapshot):
    """`assert text == golden(folder, name)` compares with `golden/<folder>/<name>.txt`.

    A refresh deletes nothing, so give each folder a test that calls `assert_no_orphans`.
    """
    return lambda folder, name: snapshot.use_extension(extension_for(snapshot_path(folder, name)))
