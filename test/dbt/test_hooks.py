"""Hooks."""

import inspect
import json

import pytest
from dbt.tests.adapter.hooks import test_model_hooks, test_run_hooks
from dbt.tests.adapter.hooks.test_model_hooks import (
    TestDuplicateHooksInConfigs,
    TestHooksRefsOnSeeds,
    TestPrePostModelHooksOnSeeds,
    TestPrePostModelHooksOnSeedsPlusPrefixed,
    TestPrePostModelHooksOnSeedsPlusPrefixedWhitespace,
    TestPrePostModelHooksOnSnapshots,
    TestPrePostSnapshotHooksInConfigKwargs,
)
from dbt.tests.adapter.hooks.test_run_hooks import TestAfterRunHooks


def check_context(context, state, project):
    """The suite's own check expects a profile for Postgres."""
    target = {"target_name": "default", "target_schema": project.test_schema, "target_type": "lakehouse"}
    assert context.items() >= {"test_state": state, "target_threads": 2, "target_pass": "", **target}.items()
    assert all(context[name] for name in ("run_started_at", "invocation_id", "thread_id"))


class ModelHooks:
    def check_hooks(self, state, project, host, count=1):
        for context in self.get_ctx_vars(state, count=count, project=project):
            check_context(context, state, project)


class WithoutVacuum(ModelHooks):
    @pytest.fixture(scope="class")
    def project_config_update(self):
        """The lake has no VACUUM. DISCARD too is refused inside a transaction."""
        theirs = json.dumps(inspect.unwrap(super().project_config_update)(self))
        return json.loads(theirs.replace("vacuum {{ this.schema }}.on_model_hook", "discard temp"))


class TestRunHooks(test_run_hooks.BasePrePostRunHooks):
    def check_hooks(self, state, project, host):
        check_context(self.get_ctx_vars(state, project), state, project)


class TestHookRefs(ModelHooks, test_model_hooks.TestHookRefs):
    pass


class TestPrePostModelHooks(WithoutVacuum, test_model_hooks.TestPrePostModelHooks):
    pass


class TestPrePostModelHooksInConfig(ModelHooks, test_model_hooks.TestPrePostModelHooksInConfig):
    pass


class TestPrePostModelHooksInConfigKwargs(ModelHooks, test_model_hooks.TestPrePostModelHooksInConfigKwargs):
    pass


class TestPrePostModelHooksInConfigWithCount(WithoutVacuum, test_model_hooks.TestPrePostModelHooksInConfigWithCount):
    pass


class TestPrePostModelHooksUnderscores(WithoutVacuum, test_model_hooks.TestPrePostModelHooksUnderscores):
    pass
