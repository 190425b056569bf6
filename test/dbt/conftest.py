"""Points dbt Labs' suite for adapters, `dbt-tests-adapter`, at a real lake."""

import inspect
import shutil
from pathlib import Path

import pytest
from dbt.tests.fixtures.project import *  # noqa: F403


@pytest.fixture(scope="class")
def dbt_profile_target(lake):
    return {"type": "lakehouse", "url": lake.url, "token": lake.admin_token, "threads": 2}


@pytest.fixture(scope="class")
def logs_dir(tmp_path_factory):
    """The suite's own would be in the checkout."""
    folder = str(tmp_path_factory.mktemp("logs"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DBT_LOG_PATH", folder)
        yield folder


@pytest.fixture(scope="class")
def test_data_dir(request, tmp_path_factory):
    """A copy of the files that lie beside the suite's own class, because some tests delete the folder."""
    theirs = next(base for base in request.cls.__mro__ if base.__module__.startswith("dbt.tests.adapter"))
    data, copy = Path(inspect.getfile(theirs)).parent / "data", tmp_path_factory.mktemp("suite") / "data"
    return shutil.copytree(data, copy) if data.exists() else copy
