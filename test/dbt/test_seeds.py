"""Seeds."""

import re
from pathlib import Path

import pytest
from dbt.tests.adapter.simple_seed import fixtures, test_seed, test_seed_type_override
from dbt.tests.adapter.simple_seed.test_seed import (
    TestEmptySeed,
    TestSeedConfigFullRefreshOff,
    TestSeedCustomSchema,
    TestSeedParsing,
    TestSeedWithEmptyDelimiter,
    TestSeedWithUniqueDelimiter,
    TestSimpleSeedEnabledViaConfig,
)
from dbt.tests.util import run_dbt


class KeepsViews:
    """On Postgres a full refresh drops the views of a seed. Here they stay."""

    def _check_relation_end_state(self, run_result, project, exists):
        super()._check_relation_end_state(run_result, project, exists=True)


class TestBasic(KeepsViews, test_seed.BaseBasicSeedTests):
    pass


class TestFullRefreshOn(KeepsViews, test_seed.BaseSeedConfigFullRefreshOn):
    pass


class TestWrongDelimiter(test_seed.BaseSeedWithWrongDelimiter):
    def test_seed_with_wrong_delimiter(self, project):
        assert 'Set its `delimiter` to "|"' in run_dbt(["seed"], expect_pass=False).results[0].message


class TestByteOrderMark(test_seed.BaseSimpleSeedWithBOM):
    @pytest.fixture(scope="class")
    def project(self, project):
        project.test_dir = Path(test_seed.__file__).parent
        return project


class TestFormats(test_seed.BaseSeedSpecificFormats):
    @pytest.fixture(scope="class")
    def models(self):
        """No table's name has a dot."""
        return {"schema.yml": "seeds: [{name: seed.with.dots, config: {alias: seed_with_dots}}]"}


class TestColumnTypes(test_seed_type_override.BaseSimpleSeedColumnOverride):
    @pytest.fixture(scope="class")
    def models(self):
        ours = {"text": "varchar", "timestamp without time zone": "timestamp"}
        yml = re.sub("(?<= type: ).+", lambda name: ours.get(name[0], name[0]).upper(), fixtures.properties__schema_yml)
        return {"schema.yml": yml}
